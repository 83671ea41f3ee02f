import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { defineJob, handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { Db, type Tx } from '#db';
import { localTime, type PlannedPost, Schedule } from '#features/schedule';
import { Records, showDayOrTime } from '#records';
import { Clock, HOUR_MS, localDay } from '#time';
import { type Activation, ACTIVATIONS } from './collections.js';
import { qrPost } from './qr.js';

const MORNING = '10:00';
const EVENING = '18:00';
const NUDGE_EVERY_DAYS = 3;
const MOST_NUDGES = 30;
const NUDGES_WITHOUT_AN_END = 10;
const EVENT_MS = 3 * HOUR_MS;

/** QR codes are drawn in a job, because drawing is too slow for an import's transaction. */
const DRAW = defineJob({
  name: 'magnets.draw',
  host: 'responder',
  payload: z.object({ bot: z.string(), ids: z.array(z.int()) }),
});

const qrSubject = (id: number) => `activations/${id}/qr`;
const plusDays = (day: string, days: number) => DateTime.fromISO(day, { zone: 'utc' }).plus({ days }).toISODate() ?? '';

/** The launch, the nudges and the last reminder. Each says "today" or "tomorrow", so it is sent on its day or never. */
export function postsOf(activation: Activation, zone: string, today = localDay(zone)): PlannedPost[] {
  const { name, magnet, kind, saps, link, starts, ends } = activation;
  const posts: PlannedPost[] = [];
  const add = (what: string, day: string, at: Date, ...lines: (string | null)[]) => {
    if (day < today) return;
    const content = { text: [...lines, link].filter(Boolean).join('\n'), source: 'trusted' } as const;
    const midnight = localTime(day, zone, { days: 1 });
    posts.push({ slot: `${what}/${day}`, at, until: closing && closing < midnight ? closing : midnight, content });
  };
  const on = (day: string, time: string) => localTime(day, zone, { time });
  const [first, last] = [starts?.slice(0, 10), ends?.slice(0, 10)];
  const closing = ends?.includes('T') && new Date(ends);
  const end = ends && showDayOrTime(ends, zone);
  const open = end && `Open until ${end}.`;
  const eve = last && plusDays(last, -1);
  const launch = starts && (starts.includes('T') ? new Date(starts) : on(starts, MORNING));

  if (first && launch) add('start', first, launch, `${name} starts today, in ${magnet}.`, saps, open);
  if (first && kind === 'fan content') {
    for (let count = 1; count <= (eve ? MOST_NUDGES : NUDGES_WITHOUT_AN_END); count++) {
      const day = plusDays(first, count * NUDGE_EVERY_DAYS);
      if (eve && day >= eve) break;
      add('nudge', day, on(day, MORNING), `${name} is still taking entries. Made something? Send it in.`, open);
    }
  }
  // The reminder carries the link, so it never comes before the launch.
  const reminder = eve && on(eve, eve === first ? EVENING : MORNING);
  if (eve && reminder && !(launch && reminder <= launch))
    add('end', eve, reminder, `${name}, in ${magnet}, ends tomorrow, ${end}.`);
  return posts;
}

/** Keeps the schedule in step with the activations. */
@Injectable()
export class ActivationPosts {
  constructor(
    private readonly settings: Settings,
    private readonly jobs: Jobs,
    private readonly records: Records,
    private readonly schedule: Schedule,
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  readonly job = handleJob(DRAW, {
    run: async ({ bot, ids }) => {
      for (const id of ids) await this.planQr(bot, id);
    },
  });

  async follow(tx: Tx, changes: { bot: string; id: number; before?: Activation; after?: Activation }[]): Promise<void> {
    const plans = changes.flatMap(({ bot, id, before, after }) => [
      { bot, subject: `activations/${id}`, posts: after && !after.cancelled ? postsOf(after, this.settings.zone) : [] },
      ...(before?.event ? [{ bot, subject: qrSubject(id), posts: [] }] : []),
    ]);
    await this.schedule.plan(tx, plans);
    const ids = changes.flatMap(({ id, after }) =>
      after?.event && Date.parse(after.event) + EVENT_MS > this.clock.now() ? [id] : [],
    );
    if (changes[0] && ids.length > 0) await this.jobs.add(tx, DRAW, { bot: changes[0].bot, ids });
  }

  private planQr(bot: string, id: number): Promise<void> {
    return this.db.transact((tx) =>
      this.records.table(ACTIVATIONS, bot, tx).locked(async (table) => {
        const activation = await table.find(id);
        if (!activation?.event || !activation.link || activation.cancelled) return;
        const at = new Date(activation.event);
        const content = await qrPost({ ...activation, link: activation.link });
        const until = new Date(at.getTime() + EVENT_MS);
        await this.schedule.add(tx, [{ bot, subject: qrSubject(id), slot: activation.event, at, until, content }]);
      }),
    );
  }
}
