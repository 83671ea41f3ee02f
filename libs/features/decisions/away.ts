import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { Approvals } from '#approvals';
import { Bots, People } from '#bots';
import { Channels } from '#channel';
import { field, Settings } from '#config';
import { lastSeen, type Update } from '#conversations';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import { Posts } from '#posts';
import { readWhen, showTime } from '#records';
import { defineOperation, type Operation } from '#skill';
import { Clock, DAY_MS } from '#time';

/** A new deputy gets at most this many cards, so that their chat is not flooded. /approvals shows the rest. */
const CARDS_HANDED_OVER = 10;

const LONGEST_ABSENCE_MS = 366 * DAY_MS;

const Absence = z.object({ until: z.string().min(1, 'say when you are back'), deputy: z.string().min(1) });
const Delegation = z.object({ deputyId: z.string().nullable(), awayUntil: z.date().nullable() });

export function parseAbsence(args: string, { repliedTo }: Update): z.infer<typeof Absence> {
  const [, until = '', named] = /^(.*\S)[\s,]+(@\w+|\d{3,})$/s.exec(args) ?? [];
  const replied = repliedTo && !repliedTo.isBot && repliedTo.from.id;
  // A number such as 2027 is the year of the date, not a user's id.
  if (named && !/^20\d\d$/.test(named)) return { until, deputy: named };
  if (replied) return { until: args, deputy: replied };
  throw new Refusal('Name your deputy by @username or numeric id, or send this as a reply to them.');
}

/** Turns a @username into a numeric id. Only the id is stored, because a name can change hands. */
async function findPerson(db: Tx, named: string): Promise<{ id: string; label: string }> {
  const person = /^\d+$/.test(named) ? { userId: named } : { handle: named.replace(/^@/, '').toLowerCase() };
  const seen = await lastSeen(db, person);
  const id = field.userId.safeParse(seen?.userId ?? named).data;
  if (!id)
    throw new Refusal(`I don't know ${named} yet. Ask them to send me /start, or reply to one of their messages.`);
  return { id, label: seen ? `${seen.userName} (${id})` : id };
}

@Injectable()
export class Away {
  constructor(
    private readonly settings: Settings,
    private readonly approvals: Approvals,
    private readonly bots: Bots,
    private readonly channels: Channels,
    private readonly people: People,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'away.start',
      description: 'Hand approvals and alerts, merges apart, to a deputy for a while',
      input: Absence,
      output: Delegation.extend({ summary: z.string() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'PUT away',
      command: { name: 'away', usage: '<until> <deputy>', parse: parseAbsence, control: true },
      check: async (absence, { db, in: place }) => {
        if (place?.chat.sandbox)
          throw new Refusal(
            'That would write to your deputy on Telegram. Use "Going away?" under Approvals.',
            'forbidden',
          );
        await this.checkReach(await this.read(db, absence));
      },
      run: (absence, { db }) => this.start(db, absence),
      render: ({ summary }) => summary,
    }),
    defineOperation({
      name: 'away.end',
      description: 'Take approvals and alerts back from your deputy',
      input: z.object({}),
      output: Delegation,
      access: { role: 'owner' },
      writes: true,
      admin: 'DELETE away',
      command: { name: 'back', aliases: ['away off'], control: true },
      run: (_, { db }) => this.people.dismissDeputy(db),
      render: () => 'Approvals and alerts come to you again. /approvals shows what is waiting.',
    }),
    defineOperation({
      name: 'away.get',
      description: 'Read who stands in for the owner, and until when',
      input: z.object({}),
      output: Delegation,
      access: { role: 'owner' },
      admin: 'GET away',
      run: async (_, { db }) =>
        (await this.people.deputy(db)) ? this.people.fleet(db) : { deputyId: null, awayUntil: null },
    }),
  ];

  private async read(db: Tx, { until, deputy }: z.infer<typeof Absence>) {
    const { zone } = this.settings;
    // "3d" and "2 weeks" are spans from now.
    const { at, hasTime } = await readWhen(until.replace(/^(?:for )?(?=\d+ ?(?:[hdw]|hours?|days?|weeks?)$)/i, 'in '), {
      zone,
    });
    const awayUntil = hasTime ? at : DateTime.fromJSDate(at, { zone }).endOf('day').toJSDate();
    const end = showTime(awayUntil, zone);
    if (awayUntil <= this.clock.date()) throw new Refusal(`${end} has already passed.`);
    if (awayUntil.getTime() > this.clock.now() + LONGEST_ABSENCE_MS)
      throw new Refusal(`${end} is more than a year away.`);
    const { id: deputyId, label } = await findPerson(db, deputy);
    if (deputyId === (await this.people.fleet(db)).ownerId) throw new Refusal('That is you. Name someone else.');
    return { deputyId, label, awayUntil, end };
  }

  /** A bot cannot open a private chat, so the deputy must have started one of the bots, and not have blocked it. */
  private async checkReach({ deputyId, label }: { deputyId: string; label: string }): Promise<void> {
    const chat = this.channels.chatFor(deputyId);
    const channel = this.channels.of(chat);
    const bots = this.bots.messengers.filter((bot) => channel.hasAccount(bot));
    const answers = await Promise.allSettled(bots.map((bot) => channel.canReach(bot, chat)));
    if (answers.some((answer) => answer.status === 'fulfilled' && answer.value)) return;
    if (answers.some(({ status }) => status === 'rejected'))
      throw new Refusal(`I can't check right now whether a bot can reach ${label}. Try again shortly.`, 'unavailable');
    throw new Refusal(
      `No bot can reach ${label}. Ask them to send /start to one of the bots in a private chat, then try again.`,
      'conflict',
    );
  }

  private async start(db: Tx, absence: z.infer<typeof Absence>) {
    const { deputyId, label, awayUntil, end } = await this.read(db, absence);
    await this.people.appointDeputy(db, deputyId, awayUntil);

    await this.posts.tell(db, deputyId, {
      text: `You stand in for the fleet's owner until ${end}. Its approvals and alerts come to you.`,
    });
    await this.approvals.handOver(db, deputyId, CARDS_HANDED_OVER);
    const summary = `${label} gets approvals and alerts until ${end}. Merges stay with you, and so do cards from private chats and anything that cannot reach them. /back ends it.`;
    return { deputyId, awayUntil, summary };
  }
}
