import { Injectable } from '@nestjs/common';
import { Bots, isAllowedChat, Limits, type BotContext, BotContexts } from '#bots';
import { waitingMessages } from '#bus';
import { Update, UPDATES } from '#conversations';
import { Db } from '#db';
import { callerIn, type Operation, refusalFor, Skills } from '#skill';
import { DAY_MS, pause } from '#time';

/** Long enough for the other bots' copies of a command to be stored. */
const OTHER_BOTS_WAIT_MS = 400;

/**
 * `chatNotAllowed`: the owner has not admitted this group. `refusal`: why the sender may not have what they ask for.
 */
export interface Admission {
  chatNotAllowed?: boolean;
  refusal?: string;
}

/** Whether an anonymous sender has sent a set-up command, and so may be the owner. */
function mayBeOwner({ from, command }: Update, operation: Operation | undefined): boolean {
  const { role, anywhere } = operation?.access ?? {};
  return !from.id && command !== undefined && (role === 'owner' || role === 'deputy' || anywhere === true);
}

/** The allowlists and roles, and which bot takes a command that several have seen. */
@Injectable()
export class AccessCheck {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly skills: Skills,
    private readonly limits: Limits,
  ) {}

  admit(context: BotContext, update: Update, operation: Operation | undefined): Admission {
    const { bot, chat, roles, ownerId } = context;
    const isSetupCommand =
      operation?.access.anywhere && (roles.has('owner') || (!ownerId && update.text !== '' && !operation.access.role));
    const refusal = operation && refusalFor(operation, callerIn(context, update, 'command', this.db));
    if (!isAllowedChat(bot, chat) && !isSetupCommand) return { chatNotAllowed: true, refusal };

    const isUnlisted = chat.kind === 'group' && !chat.sandbox && bot.env.ALLOWED_USERS.size > 0 && roles.size === 0;
    if (isUnlisted && !isSetupCommand && !update.tap && !mayBeOwner(update, operation))
      return { refusal: 'I only answer listed people here.' };
    return { refusal };
  }

  /** Anybody can add a bot to a group of their own and post anonymously, so all bots together give the hint once a day. */
  async shouldHint(update: Update, operation: Operation | undefined): Promise<boolean> {
    if (!mayBeOwner(update, operation)) return false;
    return this.limits.isFirst(`anonymous/${update.chatId}`, update.turnId, DAY_MS);
  }

  /**
   * Every bot in a group may see a command that names no bot. The first to claim it answers, but a bot that would
   * refuse it leaves it to one that would run it.
   */
  async claimCommand(update: Update, wouldRefuse: boolean, waitedMs: number): Promise<boolean> {
    const { command, chatId, bot } = update;
    if (!command?.fingerprint) return true;
    if (wouldRefuse) {
      // The wait counts from the command's arrival, or a flood of such commands would hold up the conversation.
      await pause(Math.max(0, OTHER_BOTS_WAIT_MS - waitedMs));
      if (await this.anotherBotWouldRun(update, command.fingerprint)) return false;
    }
    return this.limits.isFirst(`command/${chatId}/${command.fingerprint}`, bot, DAY_MS);
  }

  /** Whether another bot that would run the command still has its copy in the queue. */
  private async anotherBotWouldRun({ chatId, bot: name }: Update, fingerprint: string): Promise<boolean> {
    for (const copy of await waitingMessages(this.db, UPDATES, { command: { fingerprint } })) {
      const bot = copy.chatId === chatId && copy.bot !== name && this.bots.find(copy.bot);
      const operation = bot && this.skills.match(bot, copy)?.operation;
      if (!bot || !operation) continue;
      const context = await this.botContexts.of({ bot, chatId, userId: copy.from.id });
      const { chatNotAllowed, refusal } = this.admit(context, copy, operation);
      if (!chatNotAllowed && !refusal) return true;
    }
    return false;
  }
}
