import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { BotConfig } from '#config';
import { batched, Db, defineStatement, type Tx } from '#db';
import { Clock, MINUTE_MS } from '#time';

export interface LimitRequest {
  key: string;
  /** Asking again with the same id gives the same answer, and counts once. */
  requestId: string;
  max: number;
  windowMs: number;
  /** When the request was made, if that was not now. */
  at?: Date;
}

/** `first_refusal` comes once per window: it is the one to tell the person about. */
const LimitVerdict = z.enum(['allowed', 'first_refusal', 'refused']);
export type LimitVerdict = z.infer<typeof LimitVerdict>;

const TAKE_LIMITS = defineStatement({
  input: z.array(
    z.object({ key: z.string(), requestId: z.string(), max: z.number(), windowMs: z.int(), at: z.date() }),
  ),
  row: z.object({ answer: LimitVerdict }),
  sql: 'SELECT answer FROM take_limits($1::jsonb)',
});

/** The limits that triggers.yaml sets on each member in each chat. */
type MemberLimit = 'replies' | 'commands';

const prefixOf = (limit: MemberLimit, bot: BotConfig) => `${limit}/${bot.name}/`;

/** Sliding-window limits in Postgres, exact across replicas. */
@Injectable()
export class Limits {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  readonly take = batched((requests: LimitRequest[]) => this.takeAll(this.db, requests));

  /**
   * Counts several requests at once. Rolling `tx` back undoes that. Keep `tx` short: it holds a lock that all limits
   * share.
   */
  async takeAll(tx: Tx, requests: LimitRequest[]): Promise<LimitVerdict[]> {
    const input = requests.map((request) => ({
      ...request,
      windowMs: Math.round(request.windowMs),
      at: request.at ?? this.clock.date(),
    }));
    const rows = await this.db.run(TAKE_LIMITS, input, tx);
    return rows.map(({ answer }) => answer);
  }

  /** True for one request per window. */
  async isFirst(key: string, requestId: string, windowMs: number): Promise<boolean> {
    return (await this.take({ key, requestId, max: 1, windowMs })) === 'allowed';
  }

  /** Counts one message against the bot's limit for this member in this chat. */
  takeForMember(
    bot: BotConfig,
    limit: MemberLimit,
    { chatId, userId, ...request }: { chatId: number; userId: string; requestId: string; at: Date },
  ): Promise<LimitVerdict> {
    const { max, minutes } = bot.triggers.limits[limit];
    const key = `${prefixOf(limit, bot)}${chatId}/${userId}`;
    return this.take({ ...request, key, max, windowMs: minutes * MINUTE_MS });
  }

  /** The most replies that one member has had from this bot in one chat, within the current window. */
  async mostReplies(bot: BotConfig): Promise<number> {
    const since = this.clock.ago(bot.triggers.limits.replies.minutes * MINUTE_MS);
    // Prisma's `startsWith` would read an underscore in the bot's name as a wildcard.
    const [busiest] = await this.db.$queryRaw<{ hits: number }[]>`
      SELECT count(*)::int AS hits FROM "LimitHit"
      WHERE starts_with(key, ${prefixOf('replies', bot)}) AND verdict = 'allowed' AND at > ${since}
      GROUP BY key ORDER BY hits DESC LIMIT 1`;
    return busiest?.hits ?? 0;
  }

  /** Undoes a request, under every key that starts with `keyPrefix`. */
  async giveBack(tx: Tx, keyPrefix: string, requestId: string): Promise<void> {
    await tx.limitHit.deleteMany({ where: { requestId, key: { startsWith: keyPrefix } } });
  }

  /** Deletes the requests whose window has passed. */
  async prune(): Promise<void> {
    await this.db.limitHit.deleteMany({ where: { expiresAt: { lt: this.clock.date() } } });
  }
}
