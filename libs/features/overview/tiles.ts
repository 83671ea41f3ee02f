import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { Bots, Breaker, BudgetDays } from '#bots';
import { type BotConfig, Settings } from '#config';
import { BotStatus, Db, firstIdAt } from '#db';
import { toUsd } from '#models';
import { MINUTE_MS } from '#time';

export const Tile = z.object({
  name: z.string(),
  status: z.enum(BotStatus),
  onTelegram: z.boolean(),
  supervised: z.boolean().describe('Every post waits for approval'),
  supervisedByFile: z.boolean().describe('triggers.yaml says so, and it cannot be switched off here'),
  postsToday: z.int().describe('Delivered on Telegram'),
  lastTrigger: z.object({ turnId: z.uuid(), at: z.date() }).nullable(),
  rateLimit: z.object({
    used: z.int().describe('Replies within the window to the member who has had the most'),
    max: z.int(),
    minutes: z.number(),
    refusedToday: z.int(),
  }),
  spend: z.object({ todayUsd: z.number(), capUsd: z.number() }).describe('Of chat, which has a daily cap'),
  breaker: z.object({ rejections: z.int(), opensAt: z.int() }),
});
type Tile = z.infer<typeof Tile>;

interface Counts {
  status: BotStatus;
  supervised: boolean;
  posts: number;
  refused: number;
  used: number;
  spent: number;
  turnId: string | null;
  at: Date | null;
}

/** Each bot's day at a glance. */
@Injectable()
export class Tiles {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly breaker: Breaker,
    private readonly days: BudgetDays,
  ) {}

  /** Those on Telegram come first. */
  all(): Promise<Tile[]> {
    return Promise.all(this.bots.messengers.map((bot) => this.of(bot)));
  }

  private async of(bot: BotConfig): Promise<Tile> {
    const { name, triggers, accountId, dailyBudgetUsd } = bot;
    const [counts, rejections] = await Promise.all([this.count(bot), this.breaker.counted(this.db, bot)]);
    const { status, supervised, posts, refused, used, spent, turnId, at } = counts;
    return {
      name,
      status,
      onTelegram: accountId !== undefined,
      supervised: supervised || triggers.approve_every_post,
      supervisedByFile: triggers.approve_every_post,
      postsToday: posts,
      lastTrigger: turnId && at ? { turnId, at } : null,
      rateLimit: { ...triggers.limits.replies, used, refusedToday: refused },
      spend: { todayUsd: toUsd(spent), capUsd: dailyBudgetUsd },
      breaker: { rejections: rejections.length, opensAt: triggers.breaker.rejections },
    };
  }

  private async count({ name, triggers }: BotConfig): Promise<Counts> {
    const { zone } = this.settings;
    const { day } = await this.days.today();
    const midnight = DateTime.now().setZone(zone).startOf('day').toJSDate();
    const windowStart = new Date(Date.now() - triggers.limits.replies.minutes * MINUTE_MS);
    const [counts] = await this.db.$queryRaw<[Counts]>`
      SELECT s.status::text, s.supervised, latest.id AS "turnId", latest."createdAt" AS at,
        (SELECT count(*)::int FROM "Post" p JOIN "Chat" c ON c.id = p."chatId"
         WHERE p.bot = ${name} AND p."createdAt" >= ${midnight} AND p.status = 'sent' AND c.channel = 'telegram') AS posts,
        (SELECT count(*)::int FROM "Turn"
         WHERE outcome = 'rate_limited' AND bot = ${name} AND id >= ${firstIdAt(midnight)}::uuid) AS refused,
        (SELECT coalesce(max(hits), 0)::int FROM (
           SELECT count(*) AS hits FROM "LimitHit"
           WHERE starts_with(key, ${`replies/${name}/`}) AND verdict = 'allowed' AND at > ${windowStart} GROUP BY key) members) AS used,
        coalesce((SELECT spent FROM "Budget" WHERE scope = ${`day/${day}/${name}`}), 0)::float8 AS spent
      FROM "BotState" s
      LEFT JOIN (SELECT id, "createdAt" FROM "Turn" WHERE bot = ${name} ORDER BY id DESC LIMIT 1) latest ON true
      WHERE s.name = ${name}`;
    return counts;
  }
}
