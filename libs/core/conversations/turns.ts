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
  /** When it was asked, in epoch milliseconds. */
  at: z.number(),
});
export type PastTurn = z.infer<typeof PastTurn>;

const insertTurn = defineWrite<Omit<Turn, 'reply' | 'replyQuotesOthers' | 'outcome' | 'trace' | 'createdAt'>>({
  name: 'new_turn',
  columns:
    'id uuid, "updateKey" text, bot text, "chatId" int, topic int, "topicName" text, "userId" text, "userName" text, surname text, handle text, text text, forwarded boolean, "quotedId" text',
  statement: `INSERT INTO "Turn" (id, "updateKey", bot, "chatId", topic, "topicName", "userId", "userName", surname, handle, text, forwarded, "quotedId") SELECT * FROM new_turn`,
});

const READ_KNOWN_KEYS = defineStatement({
  input: z.array(z.string()),
  row: z.object({ updateKey: z.string() }),
  sql: `SELECT "updateKey" FROM "Turn" WHERE "updateKey" = ANY (ARRAY(SELECT jsonb_array_elements_text($1::jsonb)))`,
});

const Conversation = z.object({
  /** The latest answered turns, oldest first. */
  turns: z.array(PastTurn),
  /** The names that came with the latest message in the topic, and with the owner's latest anywhere. */
  topicName: z.string().nullable(),
  ownerName: z.string().nullable(),
});
type Conversation = z.infer<typeof Conversation>;

const READ_CONVERSATIONS = defineStatement({
  input: z.array(
    z.object({
      rank: z.int(),
      bot: z.string(),
      chatId: z.int(),
      topic: z.int(),
      limit: z.int(),
      ownerId: z.string().nullish(),
    }),
  ),
  row: Conversation,
  sql: `SELECT coalesce((
         SELECT jsonb_agg(to_jsonb(recent) - 'id' ORDER BY id) FROM (
           SELECT id, "userId", "userName", text, forwarded, reply, "replyQuotesOthers",
             extract(epoch FROM "createdAt") * 1000 AS at FROM "Turn"
           WHERE "chatId" = r."chatId" AND bot = r.bot AND topic = r.topic AND reply IS NOT NULL
           ORDER BY id DESC LIMIT r."limit") recent), '[]') AS turns,
       (SELECT "topicName" FROM "Turn"
        WHERE r.topic <> 0 AND "chatId" = r."chatId" AND bot = r.bot AND topic = r.topic AND "topicName" IS NOT NULL
        ORDER BY id DESC LIMIT 1) AS "topicName",
       (SELECT "userName" FROM "Turn" WHERE "userId" = ANY (ARRAY[r."ownerId"])
        ORDER BY "userId" DESC, id DESC LIMIT 1) AS "ownerName"
     FROM jsonb_to_recordset($1::jsonb) AS r(rank int, bot text, "chatId" int, topic int, "limit" int, "ownerId" text)
     ORDER BY rank`,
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
        topicName: update.topicName ?? null,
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

  readonly conversation = batched(
    (wanted: (Place & { bot: string; limit: number; ownerId?: string | null })[]): Promise<Conversation[]> =>
      this.db.run(
        READ_CONVERSATIONS,
        wanted.map((one, rank) => ({ ...one, rank })),
      ),
  );

  /** A conversation's latest answered turns, oldest first. */
  async history(wanted: Place & { bot: string; limit: number }): Promise<PastTurn[]> {
    return (await this.conversation(wanted)).turns;
  }
}
