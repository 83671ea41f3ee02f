import { Injectable } from '@nestjs/common';
import { Bots, isAllowedChat, Limits, type Standing, Standings } from '#bots';
import { DAY_MS, pause } from '#config';
import { Db } from '#db';
import { callerIn, type Operation, refusalFor, Skills } from '#skill';
import { Update, UPDATES } from '#turns';

/** Long enough for the other bots' copies of a command to be stored. */
const GIVE_WAY_MS = 400;

/** `unheard`: the bot has no business in this group. Otherwise it may have a reason to refuse the sender. */
export interface Admission {
  unheard?: boolean;
  refusal?: string;
}

/** The allowlists and roles, and which bot takes a command that several have seen. */
@Injectable()
export class Gate {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly standings: Standings,
    private readonly skills: Skills,
    private readonly limits: Limits,
  ) {}

  admit(standing: Standing, update: Update, operation: Operation | undefined): Admission {
    const { bot, chat, roles, ownerId } = standing;
    const opensTheWay =
      operation?.access.anywhere && (roles.has('owner') || (!ownerId && update.text !== '' && !operation.access.role));
    if (!isAllowedChat(bot, chat) && !opensTheWay) return { unheard: true };

    const isNarrowedOut =
      chat.kind === 'group' && chat.channel === 'telegram' && bot.env.ALLOWED_USERS.size > 0 && roles.size === 0;
    if (isNarrowedOut && !opensTheWay && !update.tap) return { refusal: 'I only answer listed people here.' };
    return { refusal: operation && refusalFor(operation, callerIn(standing, update, 'command', this.db)) };
  }

  /** Every bot in a group may see a bare command. The first to ask has it, unless it would refuse what another would run. */
  async isOurs(update: Update, wouldRefuse: boolean): Promise<boolean> {
    const { command, chatId, bot } = update;
    if (!command?.fingerprint) return true;
    if (wouldRefuse) {
      await pause(GIVE_WAY_MS);
      if (await this.awaitsWillingBot(update, command.fingerprint)) return false;
    }
    return this.limits.isFirst(`command/${chatId}/${command.fingerprint}`, bot, DAY_MS);
  }

  /** That bot's copy may be waiting behind its conversation. */
  private async awaitsWillingBot({ chatId, bot: name }: Update, fingerprint: string): Promise<boolean> {
    const message = { path: ['command', 'fingerprint'], equals: fingerprint };
    const waiting = await this.db.work.findMany({
      where: { queue: UPDATES.name, status: { in: ['ready', 'leased'] }, message },
    });
    for (const copy of waiting.map((row) => Update.parse(row.message))) {
      const bot = copy.chatId === chatId && copy.bot !== name && this.bots.find(copy.bot);
      const operation = bot && this.skills.match(bot, copy)?.operation;
      if (!bot || !operation) continue;
      const standing = await this.standings.of({ bot, chatId, userId: copy.from.id });
      const { unheard, refusal } = this.admit(standing, copy, operation);
      if (!unheard && !refusal) return true;
    }
    return false;
  }
}
