import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { defineJob, handleJob, Jobs } from '#bus';
import { Db } from '#db';
import { Refusal } from '#errors';
import { Announcements, Casts } from '#features/farcaster';
import { Schedule } from '#features/schedule';
import { Models } from '#models';
import { Posts } from '#posts';
import { idIn, joinParts, parseOnlyId, RecordId, Records, showTime } from '#records';
import { type Caller, chatOf, defineOperation, type Operation, payerOf, Writer } from '#skill';
import { Clock } from '#time';
import { BattlePosts, hypeSlot, hypeSubject } from './battle-posts.js';
import { BEAT_NAMES, BEATS, timesOf } from './beats.js';
import { type Battle, BATTLES, detailsOf, isOn } from './collections.js';

const ANNOUNCE = `Write a warm announcement of this battle for the group, in under 400 characters. The artists, the time and the link are printed under it.`;
const HYPE = `Write one post of a battle's build-up, in under 300 characters. Name no date, weekday, time or link: they are printed under it, and may change.`;

const Place = z.object({ chatId: z.int(), topic: z.int() });
const WRITE_HYPE = defineJob({
  name: 'battles.hype',
  host: 'responder',
  payload: z.object({
    bot: z.string(),
    id: z.int(),
    beat: z.enum(BEAT_NAMES),
    place: Place,
    askedIn: Place,
    memberId: z.string().optional(),
  }),
});

const Which = z.object({ battle: z.string().max(200).default('').describe('#id or artist; else the next') });
const which = { usage: '[id or artist]', parse: (battle: string) => ({ battle }) };

/** Asks the model for a battle's announcement and hype posts, which the owner then approves. */
@Injectable()
export class BattlePromotion {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly bots: Bots,
    private readonly models: Models,
    private readonly writer: Writer,
    private readonly posts: Posts,
    private readonly records: Records,
    private readonly schedule: Schedule,
    private readonly casts: Casts,
    private readonly announcements: Announcements,
    private readonly battlePosts: BattlePosts,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'battles.announce',
      description: "Draft a battle's announcement, for approval",
      input: Which,
      access: { role: 'editor' },
      usesModel: true,
      tool: true,
      command: { name: 'battle announce', ...which },
      run: async ({ battle }, caller) => this.announce(await this.upcoming(battle, caller), caller),
    }),
    defineOperation({
      name: 'hype.schedule',
      description: "Propose a battle's T-5d, T-2d and T-0 posts, for approval",
      input: Which,
      access: { role: 'editor' },
      writes: true,
      tool: true,
      command: { name: 'hype schedule', ...which },
      preview: async ({ battle: typed }, caller) => {
        const battle = await this.upcoming(typed, caller);
        const line = this.records.in(caller, BATTLES).line(battle);
        return {
          text: `Write hype posts, for the owner to approve, about battle ${line}`,
          input: { battle: `#${battle.id}` },
        };
      },
      run: async ({ battle }, caller) => this.proposeHype(await this.upcoming(battle, caller), caller),
    }),
    defineOperation({
      name: 'hype.cancel',
      description: "Take a battle's approved hype posts off the schedule",
      input: z.object({ id: RecordId }),
      access: { role: 'editor' },
      writes: true,
      command: { name: 'hype cancel', usage: '<id>', parse: parseOnlyId },
      run: async ({ id }, caller) => {
        const table = this.records.in(caller, BATTLES);
        const { artists } = await table.get(id);
        await this.schedule.plan(caller.db, [{ bot: table.bot, subject: hypeSubject(id), posts: [] }]);
        return `No hype post is scheduled for ${artists} now.`;
      },
    }),
  ];

  readonly job = handleJob(WRITE_HYPE, {
    run: async ({ bot: name, id, beat, place, askedIn, memberId }, { id: jobId, signal }) => {
      const table = this.records.table(BATTLES, name);
      const battle = await table.find(id);
      if (!battle || !isOn(battle)) return;
      const key = `hype/${jobId}`;
      try {
        // The facts omit the start time, so the fact check rejects a text that names it and would be wrong after a
        // move.
        const { generation, ...content } = await this.writer.write(
          { bot: this.bots.get(name), purpose: 'hype', key, memberId, signal },
          { task: HYPE, request: BEATS[beat].aim, facts: [joinParts(battle.artists, battle.notes)] },
        );
        const post = { ...place, bot: name };
        const payload = { battle, beat, cast: await this.casts.comeWithApproval(this.db, post) };
        await this.posts.submit(this.db, {
          ...post,
          key,
          content: { ...content, source: 'trusted', footer: detailsOf(battle, table.zone) },
          generation,
          unprompted: true,
          expiresAt: timesOf(beat, battle.starts, table.zone).until.getTime(),
          approval: { kind: this.battlePosts.hype.name, payload },
        });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const text = `I could not write the ${beat} post for ${battle.artists}. ${error.message}`;
        await this.posts.submit(this.db, { ...askedIn, bot: name, key, content: { text, source: 'trusted' } });
      }
    },
  });

  private async upcoming(typed: string, caller: Caller): Promise<Battle> {
    const table = this.records.in(caller, BATTLES);
    const id = idIn(typed);
    if (id) {
      const battle = await table.get(id);
      if (!isOn(battle)) throw new Refusal(`Battle #${id} is ${battle.stage}.`, 'conflict');
      if (Date.parse(battle.starts) < this.clock.now())
        throw new Refusal(`Battle #${id} has begun already.`, 'conflict');
      return battle;
    }
    const search = /^next$/i.test(typed) ? '' : typed;
    const { rows } = await table.list({
      search,
      open: true,
      from: this.clock.date().toISOString(),
      limit: search ? 5 : 1,
    });
    const [battle, another] = rows;
    if (!battle) throw new Refusal(`No coming battle ${search ? 'matches that' : 'is on the calendar'}.`, 'not_found');
    if (another) throw new Refusal(['Which one? Give its number.', ...rows.map((row) => table.line(row))].join('\n'));
    return battle;
  }

  private async announce(battle: Battle, caller: Caller): Promise<string> {
    const { bot, update } = chatOf(caller);
    const table = this.records.in(caller, BATTLES);
    const post = { ...(await this.announcements.audience(bot, caller)), bot: bot.name };
    const key = `${update.turnId}/announcement/${battle.id}`;
    const { generation, ...content } = await this.writer.write(
      { bot, purpose: 'announcement', key, turnId: update.turnId, memberId: payerOf(caller) },
      { task: ANNOUNCE, request: `Announce ${battle.artists}.`, facts: [table.line(battle)] },
    );
    const payload = { battle, cast: await this.casts.comeWithApproval(this.db, post) };
    await this.posts.submit(this.db, {
      ...post,
      key,
      content: { ...content, source: 'trusted', footer: detailsOf(battle, table.zone) },
      generation,
      unprompted: true,
      expiresAt: Date.parse(battle.starts),
      approval: { kind: this.battlePosts.announcement.name, payload },
    });
    return `I have drafted the announcement of ${battle.artists}. Once it is checked, the owner gets it to send.`;
  }

  private async proposeHype(battle: Battle, caller: Caller): Promise<string> {
    const { bot, chatId, topic } = chatOf(caller);
    this.models.requireSetUp(bot, 'voice');
    const { db } = caller;
    const { zone } = this.records.in(caller, BATTLES);
    const place = await this.announcements.audience(bot, caller);
    const approved = await this.schedule.slotsOf(db, { bot: bot.name, subject: hypeSubject(battle.id) });
    const offered = (await this.battlePosts.pending(db, bot.name))
      .map(({ payload }) => payload)
      .filter((card) => card.battle.id === battle.id && card.post.chatId === place.chatId);

    const order = { bot: bot.name, id: battle.id, place, askedIn: { chatId, topic }, memberId: payerOf(caller) };
    const lines = [`Hype for #${battle.id} ${battle.artists}:`];
    for (const beat of BEAT_NAMES) {
      const { at, until } = timesOf(beat, battle.starts, zone);
      const obstacle =
        (approved.includes(hypeSlot(beat, place.chatId, battle.starts)) && 'approved already') ||
        (offered.some((card) => 'beat' in card && card.beat === beat) && 'still waiting for the owner') ||
        (until < this.clock.date() && 'skipped, as that has passed');
      if (!obstacle) await this.jobs.add(db, WRITE_HYPE, { ...order, beat });
      lines.push(`${beat} · ${showTime(at, zone)} · ${obstacle || 'going to the owner for approval'}`);
    }
    return lines.join('\n');
  }
}
