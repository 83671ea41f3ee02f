import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Limits, People } from '#bots';
import { defineJob, every, handleJob } from '#bus';
import { clip, DAY_MS, HOUR_MS, MINUTE_MS, Settings } from '#config';
import { Db, newId } from '#db';
import { localTime } from '#features/schedule';
import { localDay } from '#models';
import { Content, Posts } from '#posts';
import { showDay, showTime } from '#records';
import { FleetState } from './fleet-state.js';

const CLOCK = 'must be a time on the 24-hour clock, such as "08:00"';
export const ConciergeOptions = z.strictObject({
  brief_at: z
    .string(CLOCK)
    .regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$/, CLOCK)
    .transform((time) => time.padStart(5, '0'))
    .optional(),
});

/** A morning brief that would arrive in the afternoon is skipped. */
const GRACE_MS = 3 * HOUR_MS;
const POSTS_SHOWN = 10;

const BRIEF = defineJob({ name: 'concierge.brief', host: 'responder', payload: z.object({}) });

/** What needs the owner today, and what the bots will post. It is a template, so it costs nothing. */
@Injectable()
export class Brief {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly people: People,
    private readonly limits: Limits,
    private readonly posts: Posts,
    private readonly state: FleetState,
  ) {}

  readonly job = handleJob(BRIEF, { next: every(MINUTE_MS), run: () => this.sendIfDue() });

  /** Undefined when there is nothing to say. */
  async text(): Promise<string | undefined> {
    const [{ concerns, month }, coming] = await Promise.all([this.state.report(), this.comingPosts()]);
    if (concerns.length + coming.length === 0) return undefined;
    const heading = `Your brief for ${showDay(localDay(this.settings.zone))}`;
    return [[heading], concerns, coming, [month]]
      .flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : []))
      .join('\n\n');
  }

  private async comingPosts(): Promise<string[]> {
    const now = Date.now();
    const posts = await this.db.scheduledPost.findMany({
      where: { postId: null, at: { lt: new Date(now + DAY_MS) }, until: { gt: new Date(now) } },
      orderBy: { at: 'asc' },
      take: POSTS_SHOWN,
    });
    return posts.map(({ bot, at, content }) => {
      const words = clip(Content.parse(content).text.replace(/\s+/g, ' '), 100);
      return `${bot} posts on ${showTime(at, this.settings.zone)}: ${words}`;
    });
  }

  private async sendIfDue(): Promise<void> {
    const { zone } = this.settings;
    const concierge = this.bots.all.find((bot) => bot.triggers.skills.includes('concierge'));
    const time = concierge?.options('concierge', ConciergeOptions).brief_at;
    if (!time) return;
    const day = localDay(zone);
    const lateMs = Date.now() - localTime(day, zone, { time }).getTime();
    if (lateMs < 0 || lateMs > GRACE_MS) return;

    const key = `brief/${day}`;
    const [text, { ownerId }] = await Promise.all([this.text(), this.people.fleet()]);
    await this.db.transact(async (tx) => {
      // A brief that was skipped counts too, or the first news of the day would arrive as one.
      const [verdict] = await this.limits.takeAll(tx, [{ key, requestId: newId(), max: 1, windowMs: DAY_MS }]);
      if (verdict === 'allowed' && text && ownerId) await this.posts.tell(tx, ownerId, { text }, key);
    });
  }
}
