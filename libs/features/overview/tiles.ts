import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { Bots, Breaker, isSpendUnknown, Limits, playgroundChatIds } from '#bots';
import { type BotConfig, Settings } from '#config';
import { countRateLimited, listTurns } from '#conversations';
import { BotStatus, Db } from '#db';
import { Providers, Spending } from '#models';
import { countSent } from '#posts';
import { Clock } from '#time';

export const Tile = z.object({
  name: z.string(),
  status: z.enum(BotStatus),
  stoppedBy: z
    .enum(['daily_cap', 'monthly_cap', 'unknown_spend', 'no_model'])
    .nullable()
    .describe('Why it can call no model, and answers only commands'),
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

const CAPS = { day: 'daily_cap', month: 'monthly_cap' } as const;

interface Counts {
  posts: number;
  refused: number;
  lastTrigger: Tile['lastTrigger'];
}

/** Each bot's day at a glance. */
@Injectable()
export class Tiles {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly breaker: Breaker,
    private readonly limits: Limits,
    private readonly spending: Spending,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  /** Connected bots come first. */
  async all(): Promise<Tile[]> {
    const bots = this.bots.messengers;
    const [isUnknown, reached] = await Promise.all([isSpendUnknown(this.db), this.spending.capsReached(bots)]);
    const stoppedBy = (bot: BotConfig): Tile['stoppedBy'] => {
      if (this.providers.missingSettings([bot]).length > 0) return 'no_model';
      if (isUnknown) return 'unknown_spend';
      const period = reached.get(bot);
      return period ? CAPS[period] : null;
    };
    return Promise.all(bots.map((bot) => this.of(bot, stoppedBy(bot))));
  }

  private async of(bot: BotConfig, stoppedBy: Tile['stoppedBy']): Promise<Tile> {
    const { name, triggers, dailyBudgetUsd } = bot;
    const [{ posts, refused, lastTrigger }, { status, supervised }, used, todayUsd, rejections] = await Promise.all([
      this.count(bot),
      this.bots.stateOf(name),
      this.limits.mostReplies(bot),
      this.spending.chatToday(name),
      this.breaker.counted(this.db, bot),
    ]);
    return {
      name,
      status,
      stoppedBy,
      onTelegram: this.bots.isConnected(bot),
      supervised: supervised || triggers.approve_every_post,
      supervisedByFile: triggers.approve_every_post,
      postsToday: posts,
      lastTrigger,
      rateLimit: { ...triggers.limits.replies, used, refusedToday: refused },
      spend: { todayUsd, capUsd: dailyBudgetUsd },
      breaker: { rejections: rejections.length, opensAt: triggers.breaker.rejections },
    };
  }

  private async count({ name }: BotConfig): Promise<Counts> {
    const { zone } = this.settings;
    const midnight = DateTime.fromMillis(this.clock.now(), { zone }).startOf('day').toJSDate();
    const playground = await playgroundChatIds(this.db);
    const [posts, refused, [latest]] = await Promise.all([
      countSent(this.db, { bot: name, since: midnight, exceptChats: playground }),
      countRateLimited(this.db, name, midnight),
      listTurns(this.db, { bot: name, take: 1 }),
    ]);
    return { posts, refused, lastTrigger: latest ? { turnId: latest.id, at: latest.createdAt } : null };
  }
}
