import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Limits, People } from '#bots';
import { defineJob, every, handleJob } from '#bus';
import { Settings } from '#config';
import { Db, newId } from '#db';
import { ClockTime, localTime } from '#features/schedule';
import { Posts } from '#posts';
import { showDay } from '#records';
import { Hooks } from '#skill';
import { Clock, DAY_MS, HOUR_MS, MINUTE_MS } from '#time';
import { FleetState } from './fleet-state.js';

export const ConciergeOptions = z.strictObject({ brief_at: ClockTime.optional() });

/** A morning brief that would arrive in the afternoon is skipped. */
const GRACE_MS = 3 * HOUR_MS;

const BRIEF = defineJob({ name: 'concierge.brief', host: 'responder', payload: z.object({}) });

/** What needs the owner today, and each skill's paragraph. It is a template, so it costs nothing. */
@Injectable()
export class Brief {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly people: People,
    private readonly limits: Limits,
    private readonly posts: Posts,
    private readonly hooks: Hooks,
    private readonly state: FleetState,
    private readonly clock: Clock,
  ) {}

  readonly job = handleJob(BRIEF, { next: every(MINUTE_MS), run: () => this.sendIfDue() });

  /** Undefined when there is nothing to say. */
  async text(): Promise<string | undefined> {
    const [{ concerns, month }, paragraphs] = await Promise.all([this.state.report(), this.hooks.brief()]);
    if (concerns.length + paragraphs.length === 0) return undefined;
    const heading = `Your brief for ${showDay(this.clock.today(this.settings.zone))}`;
    return [[heading], concerns, ...paragraphs, [month]]
      .flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : []))
      .join('\n\n');
  }

  private async sendIfDue(): Promise<void> {
    const { zone } = this.settings;
    const concierge = this.bots.all.find((bot) => bot.triggers.skills.includes('concierge'));
    const time = concierge?.options('concierge', ConciergeOptions).brief_at;
    if (!time) return;
    const day = this.clock.today(zone);
    const lateMs = this.clock.now() - localTime(day, zone, { time }).getTime();
    if (lateMs < 0 || lateMs > GRACE_MS) return;

    const key = `brief/${day}`;
    const [text, { ownerId }] = await Promise.all([this.text(), this.people.fleet()]);
    await this.db.transact(async (tx) => {
      // An empty brief also counts as today's. Otherwise one would be sent as soon as there was something to say.
      const [verdict] = await this.limits.takeAll(tx, [{ key, requestId: newId(), max: 1, windowMs: DAY_MS }]);
      if (verdict === 'allowed' && text && ownerId) await this.posts.tell(tx, ownerId, { text }, key);
    });
  }
}
