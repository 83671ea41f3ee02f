import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Chats, conversationLane, type Place } from '#bots';
import { Bus, defineWrite } from '#bus';
import type { MessageEvent } from '#channel';
import type { BotConfig } from '#config';
import { batched, Db, defineStatement, newId, type Turn } from '#db';
import { Clock } from '#time';
import { staleAt, type Update, UPDATES } from './messages.js';
import { withoutSecrets } from './redaction.js';

const PastTurn = z.object({
  userId: z.string(),
  userName: z.string(),
  text: z.string(),
  forwarded: z.boolean(),
  reply: z.string(),
  replyQuotesOthers: z.boolean(),
});
export type PastTurn = z.infer<typeof PastTurn>;

const insertTurn = defineWrite<Omit<Turn, 'reply' | 'replyQuotesOthers' | 'outcome' | 'trace' | 'createdAt'>>({
  name: 'new_turn',
  columns:
    'id uuid, "updateKey" text, bot text, "chatId" int, topic int, "userId" text, "userName" text, surname text, handle text, text text, forwarded boolean, "quotedId" text',
  statement: `INSERT INTO "Turn" (id, "updateKey", bot, "chatId", topic, "userId", "userName", surname, handle, text, forwarded, "quotedId") SELECT * FROM new_turn`,
});

const READ_KNOWN_KEYS = defineStatement({
  input: z.array(z.string()),
  row: z.object({ updateKey: z.string() }),
  sql: `SELECT "updateKey" FROM "Turn" WHERE "updateKey" = ANY (ARRAY(SELECT jsonb_array_elements_text($1::jsonb)))`,
});

const READ_HISTORY = defineStatement({
  input: z.array(z.object({ rank: z.int(), bot: z.string(), chatId: z.int(), topic: z.int(), limit: z.int() })),
  row: z.object({ turns: z.array(PastTurn) }),
  sql: `SELECT coalesce((
         SELECT jsonb_agg(to_jsonb(recent) - 'id' ORDER BY id) FROM (
           SELECT id, "userId", "userName", text, forwarded, reply, "replyQuotesOthers" FROM "Turn"
           WHERE "chatId" = r."chatId" AND bot = r.bot AND topic = r.topic AND reply IS NOT NULL
           ORDER BY id DESC LIMIT r."limit") recent), '[]') AS turns
     FROM jsonb_to_recordset($1::jsonb) AS r(rank int, bot text, "chatId" int, topic int, "limit" int) ORDER BY rank`,
});

@Injectable()
export class Turns {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly chats: Chats,
    private readonly clock: Clock,
  ) {}

  /** Stores a turn for each message, in order and only once, and queues it for the classifier. */
  async open(config: BotConfig, received: MessageEvent[], isUrgent: (update: Update) => boolean): Promise<void> {
    const bot = config.name;
    const events = received.map(withoutSecrets);
    const chatIds = await Promise.all(events.map(({ chat }) => this.chats.idOf(chat)));
    const seen = await this.db.run(
      READ_KNOWN_KEYS,
      events.map(({ key }) => key),
    );
    const known = new Set(seen.map(({ updateKey }) => updateKey));

    const items = events.flatMap(({ key, message, waitMs }, index) => {
      if (known.has(key)) return [];
      known.add(key);
      const update: Update = { ...message, turnId: newId(), bot, chatId: chatIds[index] as number };
      const { turnId, chatId, topic, from, command } = update;
      const text = command ? `/${command.name} ${update.text}`.trim() : update.text;
      // A copy that is being stored at the same moment fails on the unique key, and is skipped when it is delivered again.
      const turn = insertTurn({
        id: turnId,
        updateKey: key,
        bot,
        chatId,
        topic,
        userId: from.id,
        userName: from.name,
        surname: from.surname ?? null,
        handle: from.username?.toLowerCase() ?? null,
        text,
        forwarded: update.forwarded ?? false,
        quotedId: update.repliedTo && !update.repliedTo.isBot ? update.repliedTo.from.id : null,
      });
      const lane = update.tap ? undefined : conversationLane(bot, update);
      const dueAt = waitMs ? this.clock.fromNow(waitMs) : undefined;
      return [
        {
          message: update,
          turnId,
          lane,
          dueAt,
          staleAt: staleAt(update, config),
          urgent: isUrgent(update),
          writes: [turn],
        },
      ];
    });
    if (items.length > 0) await this.bus.send(this.db, UPDATES, items);
  }

  /** The sum of the costs in the turn's trace, in dollars. */
  async tracedCost(id: string): Promise<number> {
    const turn = await this.db.turn.findUnique({ where: { id }, select: { trace: true } });
    return ((turn?.trace ?? []) as { costUsd?: number }[]).reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
  }

  /** A conversation's latest answered turns, oldest first. */
  readonly history = batched(
    async (conversations: (Place & { bot: string; limit: number })[]): Promise<PastTurn[][]> => {
      const rows = await this.db.run(
        READ_HISTORY,
        conversations.map(({ bot, chatId, topic, limit }, rank) => ({ rank, bot, chatId, topic, limit })),
      );
      return rows.map(({ turns }) => turns);
    },
  );
}
