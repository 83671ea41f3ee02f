import type { Actor } from '#approvals';
import { GRANTED_ROLES, type Place, type BotContext } from '#bots';
import type { BotConfig } from '#config';
import type { Update } from '#conversations';
import type { Chat, Tx } from '#db';
import { Refusal } from '#errors';

/** Where a call from a chat was made. */
export interface ChatContext extends Place {
  bot: BotConfig;
  chat: Chat;
  /** The message or tap. A confirmed tool call has the one that led to it. */
  update: Update;
}

export interface Caller extends Actor {
  via: 'command' | 'tap' | 'tool' | 'admin' | 'public' | 'mcp' | 'cli';
  /** A verified Farcaster id. */
  fid?: number;
  in?: ChatContext;
  /** For an operation that `writes`, its transaction. Read and write through it. */
  db: Tx;
}

export function callerIn({ bot, chat, roles }: BotContext, update: Update, via: Caller['via'], db: Tx): Caller {
  const { from, chatId, topic } = update;
  return { via, userId: from.id || undefined, name: from.name, roles, db, in: { bot, chat, chatId, topic, update } };
}

/** The caller for the admin API and the CLI, which have the owner's rights. */
export function ownerCaller(via: Caller['via'], db: Tx): Caller {
  return { via, name: 'the owner', roles: new Set([...GRANTED_ROLES, 'owner']), db };
}

export function chatOf(caller: Caller): ChatContext {
  if (!caller.in) throw new Refusal('That works only in a chat.');
  return caller.in;
}

export function userOf(caller: Caller): string {
  if (!caller.userId)
    throw new Refusal("I can't tell who you are. If you post anonymously, switch that off first.", 'forbidden');
  return caller.userId;
}
