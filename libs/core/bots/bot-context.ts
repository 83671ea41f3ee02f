import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { BotConfig } from '#config';
import { batched, BotStatus, type Chat, ChatKind, Db, defineStatement } from '#db';
import { type Role, rolesOf } from './people.js';

/** The state of one bot, one chat and one person's roles. It is never cached, so that every replica agrees. */
export interface BotContext {
  bot: BotConfig;
  status: BotStatus;
  supervised: boolean;
  /** Restored from a backup, and not yet resumed. */
  quiet: boolean;
  personaVersion: number;
  chat: Chat;
  ownerId: string | null;
  /** Those who were granted the editor's role for this bot. Its settings may name others. */
  grantedEditors: string[];
  roles: ReadonlySet<Role>;
}

interface Question {
  bot: BotConfig;
  chatId: number;
  userId?: string;
}

const ChatRow = z.object({
  id: z.int(),
  channel: z.string(),
  externalId: z.string(),
  formerId: z.string().nullable(),
  address: z.string().nullable(),
  kind: z.enum(ChatKind),
  title: z.string(),
  admitted: z.boolean(),
  team: z.boolean(),
  sandbox: z.boolean(),
}) satisfies z.ZodType<Chat>;

const READ_CONTEXTS = defineStatement({
  input: z.array(z.object({ rank: z.int(), bot: z.string(), chatId: z.int(), userId: z.string().optional() })),
  row: z.object({
    status: z.enum(BotStatus),
    supervised: z.boolean(),
    quiet: z.boolean(),
    ownerId: z.string().nullable(),
    personaVersion: z.int(),
    chat: ChatRow,
    grantedEditors: z.array(z.string()),
    granted: z.array(z.string()),
  }),
  sql: `SELECT s.status::text, s.supervised, coalesce(s."quietUntil" > now(), false) AS quiet, (SELECT "ownerId" FROM "Fleet"),
       (SELECT max(version) FROM "Persona" WHERE bot = r.bot) AS "personaVersion",
       (SELECT to_jsonb(c) FROM "Chat" c WHERE id = r."chatId") AS chat,
       ARRAY(SELECT "userId" FROM "Grant" WHERE role = 'editor' AND bot IN ('', r.bot)) AS "grantedEditors",
       ARRAY(SELECT role FROM "Grant" WHERE "userId" = r."userId" AND bot IN ('', r.bot)
         UNION ALL SELECT 'deputy' FROM "Fleet" WHERE "deputyId" = r."userId" AND "awayUntil" > now()) AS granted
     FROM jsonb_to_recordset($1::jsonb) AS r(rank int, bot text, "chatId" int, "userId" text)
     LEFT JOIN "BotState" s ON s.name = r.bot ORDER BY r.rank`,
});

export function isAllowedChat(bot: BotConfig, chat: Chat): boolean {
  if (chat.kind === 'dm' || chat.sandbox || chat.admitted) return true;
  return bot.env.ALLOWED_GROUPS.has(chat.externalId) || bot.env.ALLOWED_GROUPS.has(chat.formerId ?? '');
}

/** What the owner or an editor says in a conversation is evidence, and what a member says is not. */
export type Standing = 'owner' | 'editor' | 'member';

export function standingOf({ bot, ownerId, grantedEditors }: BotContext, userId: string): Standing {
  const roles = rolesOf(bot, userId, ownerId, grantedEditors.includes(userId) ? ['editor'] : []);
  return roles.has('owner') ? 'owner' : roles.has('editor') ? 'editor' : 'member';
}

@Injectable()
export class BotContexts {
  constructor(private readonly db: Db) {}

  readonly of = batched(async (questions: Question[]): Promise<BotContext[]> => {
    const rows = await this.db.run(
      READ_CONTEXTS,
      questions.map(({ bot, chatId, userId }, rank) => ({ rank, bot: bot.name, chatId, userId })),
    );
    return rows.map(({ granted, ...row }, index) => {
      const { bot, userId = '' } = questions[index] as Question;
      const supervised = row.supervised || bot.triggers.approve_every_post;
      return { ...row, bot, supervised, roles: rolesOf(bot, userId, row.ownerId, granted) };
    });
  });
}
