import { Injectable } from '@nestjs/common';
import { isAllowedChat, Limits, type BotContext } from '#bots';
import type { Update } from '#conversations';
import { Db } from '#db';
import { callerIn, type Operation, refusalFor } from '#skill';
import { DAY_MS } from '#time';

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

/** The allowlists and roles. */
@Injectable()
export class AccessCheck {
  constructor(
    private readonly db: Db,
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
}
