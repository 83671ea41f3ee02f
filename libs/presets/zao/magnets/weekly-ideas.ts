import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { Bots, Chats, type Place } from '#bots';
import { defineJob, every, handleJob, Jobs } from '#bus';
import { type BotConfig, Log, Settings } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import { asData } from '#models';
import { latestInSeries, Posts } from '#posts';
import { Records } from '#records';
import { Writer } from '#skill';
import { clip } from '#text';
import { Clock, DAY_MS } from '#time';
import { type Magnet, MAGNETS } from './collections.js';
import { MagnetRecords } from './magnet-records.js';

export const MagnetOptions = z.strictObject({ weekly_ideas: z.boolean().default(true) });

const HOUR_OF_MONDAY = 10;
const MOST_MAGNETS = 20;
const REMEMBERED = 8;

const TASK = `Propose one new activation for this Magnet, in under 500 characters: its name, what a fan does, what they get, and its SAPS angle. It must differ from the current activations and the earlier ideas. It is only a proposal, so give no date, price or link.`;

/**
 * A recurring job also runs at the first start, which must cost nothing. So this job only schedules the paid one, for
 * Monday.
 */
const BOOK = defineJob({ name: 'magnets.book-ideas', host: 'responder', payload: z.object({}) });
const IDEAS = defineJob({ name: 'magnets.ideas', host: 'responder', payload: z.object({ week: z.string() }) });

export function nextMonday(now: Date, zone: string): DateTime {
  const monday = DateTime.fromJSDate(now, { zone }).startOf('week').set({ hour: HOUR_OF_MONDAY });
  return monday.toJSDate() > now ? monday : monday.plus({ weeks: 1 });
}

/** One new idea for each Magnet each week. The owner decides which of them the group sees. */
@Injectable()
export class WeeklyIdeas {
  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly log: Log,
    private readonly queue: Jobs,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly posts: Posts,
    private readonly writer: Writer,
    private readonly records: Records,
    private readonly magnets: MagnetRecords,
    private readonly clock: Clock,
  ) {}

  readonly jobs = [
    handleJob(BOOK, {
      next: every(DAY_MS),
      run: () => {
        const monday = nextMonday(this.clock.date(), this.settings.zone);
        const week = monday.toISODate() ?? '';
        return this.queue.add(this.db, IDEAS, { week }, { key: `magnet-ideas:${week}`, dueAt: monday.toJSDate() });
      },
    }),
    handleJob(IDEAS, {
      run: async ({ week }, { signal }) => {
        for (const bot of this.bots.all) {
          if (bot.triggers.skills.includes('magnets') && bot.options('magnets', MagnetOptions).weekly_ideas)
            await this.proposeAll(bot, week, signal);
        }
      },
    }),
  ];

  private async proposeAll(bot: BotConfig, week: string, signal: AbortSignal): Promise<void> {
    const place = this.bots.isConnected(bot) && (await this.chats.homeOf(bot));
    if (!place) return;
    const { rows } = await this.records.table(MAGNETS, bot.name).list({ open: true, limit: MOST_MAGNETS });
    for (const magnet of rows) {
      await this.propose(bot, place, magnet, week, signal).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        this.log.warn('weekly idea skipped', { bot: bot.name, magnet: magnet.id, reason: error.message });
      });
    }
  }

  private async propose(bot: BotConfig, place: Place, magnet: Magnet, week: string, signal: AbortSignal) {
    const series = `magnet-idea/${bot.name}/${magnet.id}/`;
    const past = await latestInSeries(this.db, { bot: bot.name, keyPrefix: series, take: REMEMBERED });
    const earlier = past.map(({ content }) => asData('an earlier idea', clip(content.text, 200)));
    const { generation, ...content } = await this.writer.write(
      { bot, purpose: 'weekly idea', key: series + week, pool: 'work', signal },
      {
        task: [TASK, ...earlier].join('\n'),
        request: `A new activation for ${magnet.name}.`,
        facts: [(await this.magnets.describe(bot.name, magnet)).text],
      },
    );
    await this.posts.submit(this.db, {
      ...place,
      bot: bot.name,
      key: series + week,
      content: { ...content, source: 'trusted', header: `An idea for ${magnet.name}. It is not on Magnetiq yet.` },
      generation,
      unprompted: true,
      expiresAt: this.clock.now() + 7 * DAY_MS,
      approval: {},
    });
  }
}
