import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Limits, People } from '#bots';
import { defineJob, every, handleJob } from '#bus';
import { Settings } from '#config';
import { Db, newId } from '#db';
import { ClockTime, localTime, Schedule, showWaiting } from '#features/schedule';
import { Posts } from '#posts';
import { showDay } from '#records';
import { DAY_MS, HOUR_MS, localDay, MINUTE_MS } from '#time';
import { FleetState } from './fleet-state.js';

export const ConciergeOptions = z.strictObject({ brief_at: ClockTime.optional() });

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
    private readonly schedule: Schedule,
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
    const before = new Date(Date.now() + DAY_MS);
    const posts = await this.schedule.waiting(this.db, { before, limit: POSTS_SHOWN });
    return posts.map((post) => `${post.bot} posts on ${showWaiting(post, this.settings.zone)}`);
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
