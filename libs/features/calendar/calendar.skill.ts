import { createHash } from 'node:crypto';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { defineJob, every, handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { type CalendarEvent, Db, newId } from '#db';
import { Refusal } from '#errors';
import { localTime, Schedule, ScheduleSkill } from '#features/schedule';
import { Posts } from '#posts';
import { nearest } from '#records';
import { redactSecrets, rememberSecret } from '#secrets';
import { defineOperation, type Operation, type Skill } from '#skill';
import { clip } from '#text';
import { Clock, DAY_MS, MINUTE_MS } from '#time';
import type { Occurrence } from './ical/read-calendar.js';
import { CalendarOptions, lineOf, remindersOf } from './reminders.js';
import { fetchCalendar } from './source.js';

const READ_EVERY_MS = 5 * MINUTE_MS;
const DAYS_AHEAD = 90;
const MOST_KEPT = 500;
const SHOWN = 10;

const READ = defineJob({ name: 'calendar.read', host: 'responder', payload: z.object({}) });
const FIRST_READ = defineJob({ ...READ, name: 'calendar.first-read' });

const CALENDAR_SETTINGS = {
  CALENDAR_ICS_URL: z
    .url({ protocol: /^(?:https?|webcals?)$/, error: 'must be an iCal address that starts with https:// or webcal://' })
    .optional(),
};

const tidy = (text: string) => clip(redactSecrets(text.replace(/[\s\0]+/g, ' ')), 200);

/** Reminders from an iCal address. */
@Module({ imports: [ScheduleSkill] })
export class CalendarSkill implements Skill {
  readonly name = 'calendar';
  readonly host = 'responder';
  readonly options = CalendarOptions;
  readonly jobs = [
    handleJob(READ, { next: every(READ_EVERY_MS), run: (_, { signal }) => this.refresh(signal) }),
    handleJob(FIRST_READ, { run: (_, { signal }) => this.refresh(signal) }),
  ];
  private readonly address: string | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly jobQueue: Jobs,
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly schedule: Schedule,
    private readonly clock: Clock,
  ) {
    this.address = settings.section(CALENDAR_SETTINGS).CALENDAR_ICS_URL;
    // A private calendar's address is a secret, because anyone who has it can read the calendar.
    rememberSecret(this.address);
  }

  /** Reads a new address at once, without waiting for the next scheduled refresh. */
  async prepare(): Promise<void> {
    if (this.address) await this.jobQueue.add(this.db, FIRST_READ, {}, { key: `calendar:${digest(this.address)}` });
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'calendar.upcoming',
      description: 'Show what is next on the calendar',
      input: z.object({ search: z.string().max(200).optional().describe('a word of the title; omit to list') }),
      access: {},
      source: 'trusted',
      tool: true,
      command: { name: 'events', aliases: ['calendar'], usage: '[word]', parse: (search) => ({ search }) },
      run: async ({ search = '' }) => {
        if (!this.address) return 'No calendar is connected. The owner can set CALENDAR_ICS_URL.';
        const { zone } = this.settings;
        const events = await this.db.calendarEvent.findMany({
          where: {
            start: { gte: localTime(this.clock.today(zone), zone, {}) },
            summary: { contains: search.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' },
          },
          orderBy: [{ start: 'asc' }, { summary: 'asc' }],
          take: SHOWN,
        });
        const none = `Nothing${search && ' like that'} is on the calendar for the next ${DAYS_AHEAD} days.`;
        return events.map((event) => lineOf(event, zone)).join('\n') || none;
      },
    }),
  ];

  /** If the calendar cannot be read, the reminders from the last successful read are kept. */
  private async refresh(signal: AbortSignal): Promise<void> {
    const { zone } = this.settings;
    const today = this.clock.today(zone);
    const span = { from: new Date(Date.parse(today) - DAY_MS), to: this.clock.fromNow(DAYS_AHEAD * DAY_MS) };
    if (!this.address) return this.keep([]);
    try {
      const { occurrences, problems } = await fetchCalendar(this.address, { ...span, zone, signal });
      await this.keep(occurrences);
      if (problems.length === 0) return;
      const text = ['Some events on the calendar get no reminder:', ...problems.slice(0, SHOWN)].join('\n');
      await this.posts.alert(this.db, `calendar:${digest(text)}`, { text });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const text = `I couldn't read the calendar at CALENDAR_ICS_URL. ${error.message} I'll keep trying.`;
      await this.posts.alert(this.db, `calendar:${today}`, { text });
    }
  }

  private async keep(occurrences: Occurrence[]): Promise<void> {
    const { zone } = this.settings;
    const kept = occurrences.filter(({ isPrivate }) => !isPrivate).slice(0, MOST_KEPT);
    const read = new Map(
      kept.map((occurrence) => eventOf(occurrence, zone)).map((event) => [identityOf(event), event]),
    );
    await this.db.transact(async (tx) => {
      await tx.$executeRaw`LOCK "CalendarEvent" IN EXCLUSIVE MODE`;
      const events = withEarlierKeys([...read.values()], await tx.calendarEvent.findMany());
      await tx.calendarEvent.deleteMany();
      await tx.calendarEvent.createMany({ data: events });
      const plans = this.bots.all.map((bot) => {
        const options = bot.triggers.skills.includes(this.name) ? bot.options(this.name, CalendarOptions) : undefined;
        const posts = options ? events.flatMap((event) => remindersOf(event, options, zone)) : [];
        return { bot: bot.name, subject: 'calendar', posts };
      });
      await this.schedule.plan(tx, plans);
    });
  }
}

const digest = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 16);

function eventOf({ start, allDay, summary, location }: Occurrence, zone: string): CalendarEvent {
  return {
    key: digest(`${start.toISOString()} ${summary}`),
    start: allDay ? localTime(start.toISOString().slice(0, 10), zone, {}) : start,
    allDay,
    summary: tidy(summary) || 'An event',
    location: tidy(location),
  };
}

const identityOf = ({ start, summary }: CalendarEvent) => `${start.toISOString()} ${summary}`;

/** An event whose title was slightly edited keeps its key, so that it is not announced a second time. */
function withEarlierKeys(events: CalendarEvent[], earlier: CalendarEvent[]): CalendarEvent[] {
  const known = new Map(earlier.map((event) => [identityOf(event), event.key]));
  const present = new Set(events.map(identityOf));
  const gone = earlier.filter((event) => !present.has(identityOf(event)));
  const taken = new Set(known.values());
  const keyOf = (event: CalendarEvent) => {
    const renamed = gone.findIndex(({ start, summary }) => +start === +event.start && isAlike(summary, event.summary));
    return gone.splice(renamed, renamed < 0 ? 0 : 1)[0]?.key ?? (taken.has(event.key) ? newId() : event.key);
  };
  return events.map((event) => ({ ...event, key: known.get(identityOf(event)) ?? keyOf(event) }));
}

const isAlike = (one: string, other: string) =>
  nearest(one, [{ name: other }]).length > 0 || nearest(other, [{ name: one }]).length > 0;
