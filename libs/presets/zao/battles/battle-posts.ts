import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, defineKind, pendingApprovals, PostApproval } from '#approvals';
import { Settings } from '#config';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import { castNotice, Casts } from '#features/farcaster';
import { type PlannedPost, Schedule } from '#features/schedule';
import { editableText, type Content, deletePost, Outgoing } from '#posts';
import { type RecordChange, Records, showTime } from '#records';
import { Clock } from '#time';
import { type Beat, BEAT_NAMES, remindersOf, timesOf } from './beats.js';
import { type Battle, BATTLES, detailsOf, isOn } from './collections.js';

/** `battle` is the record as it stood when the post was written. */
const BattlePost = z.object({
  post: Outgoing,
  chatTitle: z.string(),
  cast: z.boolean(),
  battle: z.object({ id: z.int(), artists: z.string(), starts: z.string(), link: z.string().nullable() }),
});
const HypePost = BattlePost.extend({ beat: z.enum(BEAT_NAMES) });
type BattlePost = z.infer<typeof BattlePost>;
type HypePost = z.infer<typeof HypePost>;
type BattleDetails = BattlePost['battle'];

type Change = RecordChange<Omit<Battle, 'id' | 'version'>>;

export const hypeSubject = (id: number) => `battles/${id}/hype`;
export const hypeSlot = (beat: Beat, chatId: number | undefined, starts: string) => `${beat}/${chatId}/${starts}`;

/** A post's text can still be used if the battle is still on, and its artists are the same. */
const stillFits = (then: BattleDetails, now: Battle | undefined): now is Battle =>
  now !== undefined && isOn(now) && now.artists === then.artists;
const isUnchanged = (then: BattleDetails, now: Battle | undefined): now is Battle =>
  stillFits(then, now) && now.starts === then.starts && now.link === then.link;

/** Takes a battle's posts from approval to the schedule, and updates them when the battle changes. */
@Injectable()
export class BattlePosts {
  readonly announcement;
  readonly hype;

  constructor(
    private readonly settings: Settings,
    private readonly records: Records,
    private readonly schedule: Schedule,
    private readonly approvals: Approvals,
    private readonly clock: Clock,
    casts: Casts,
    { kind: plain }: PostApproval,
  ) {
    const shared = {
      host: 'responder',
      editing: {
        text: ({ post }: BattlePost) => editableText(post.content),
        change: <Payload extends BattlePost>(payload: Payload, text: string) => ({
          ...payload,
          ...plain.editing?.change(payload, text),
        }),
      },
      closed: plain.closed?.bind(plain),
    } as const;
    const card = (payload: BattlePost, ...notes: string[]) => {
      const { title, body } = plain.card(payload);
      return { title: [...notes, ...(payload.cast ? [castNotice(payload.post.content)] : []), title].join('\n'), body };
    };

    this.announcement = defineKind<BattlePost>({
      ...shared,
      name: 'battle-announcement',
      payload: BattlePost,
      labels: plain.labels,
      card: (payload) => card(payload),
      perform: async (payload, approval, signal) => {
        if (!isUnchanged(payload.battle, await records.table(BATTLES, approval.bot).find(payload.battle.id)))
          throw new Refusal('The battle has changed since this was written.');
        return (await plain.perform?.(payload, approval, signal)) ?? '';
      },
      apply: async (tx, { post, battle, cast }) => {
        await records.table(BATTLES, post.bot, tx).locked(async (table) => {
          if ((await table.find(battle.id))?.stage === 'planned')
            await table.change(battle.id, { stage: 'announcement' });
        });
        if (cast) await casts.addIfItFits(tx, post.id, post.content);
        return undefined;
      },
    });

    this.hype = defineKind<HypePost>({
      ...shared,
      name: 'hype',
      payload: HypePost,
      card: (payload) => {
        const at = showTime(timesOf(payload.beat, payload.battle.starts, settings.zone).at, settings.zone);
        return card(payload, `Hype ${payload.beat}, for ${at}. If the battle moves, this post and its date follow.`);
      },
      apply: (tx, payload) => this.scheduleHype(tx, payload),
    });
  }

  /** The cards that still wait for a decision, with their payloads. */
  async pending(tx: Tx, bot: string): Promise<{ id: string; payload: BattlePost | HypePost }[]> {
    return [...(await pendingApprovals(tx, this.announcement, bot)), ...(await pendingApprovals(tx, this.hype, bot))];
  }

  async follow(tx: Tx, changes: Change[]): Promise<void> {
    const affected = changes.filter(({ before, after }) => !(before && isOn(before) && isUnchanged(before, after)));
    const bot = affected[0]?.bot;
    if (!bot) return;
    const plans = affected.map(({ id, after }) => ({
      bot,
      subject: `battles/${id}`,
      posts: remindersOf(after, this.settings.zone, this.clock.now()),
    }));
    const earlier = affected.filter(({ before }) => before);
    await this.schedule.plan(tx, [...plans, ...(await this.movedHype(tx, bot, earlier))]);
    if (earlier.length > 0) await this.renewCards(tx, bot, earlier);
  }

  private scheduleHype(tx: Tx, { post, battle, beat, cast }: HypePost): Promise<string> {
    // The lock stops the battle from being moved between reading it and scheduling its post.
    return this.records.table(BATTLES, post.bot, tx).locked(async (table) => {
      const now = await table.find(battle.id);
      if (!stillFits(battle, now)) throw new Refusal('The battle is off, or its artists have changed.');
      const place = { chatId: post.chatId, topic: post.topic };
      const planned = this.planHype(beat, now, { content: post.content, place, cast });
      if (planned.until < this.clock.date()) throw new Refusal('Its time has passed.');
      await this.schedule.add(tx, [{ ...planned, bot: post.bot, subject: hypeSubject(now.id) }]);
      // The schedule now holds the text and will create its own post, so this one is no longer needed.
      await deletePost(tx, post.id);
      return `Scheduled for ${showTime(planned.at, table.zone)}.`;
    });
  }

  private planHype(
    beat: Beat,
    battle: Battle,
    post: Pick<PlannedPost, 'place' | 'cast'> & { content: Content },
  ): PlannedPost {
    return {
      ...post,
      ...timesOf(beat, battle.starts, this.settings.zone),
      slot: hypeSlot(beat, post.place?.chatId, battle.starts),
      content: this.withDetails(post.content, battle),
      approved: true,
    };
  }

  private withDetails(content: Content, battle: Battle): PlannedPost['content'] {
    return { ...content, source: 'trusted', footer: detailsOf(battle, this.settings.zone) };
  }

  private async movedHype(tx: Tx, bot: string, changes: Change[]) {
    if (changes.length === 0) return [];
    const waiting = await this.schedule.waiting(tx, { bot, subjects: changes.map(({ id }) => hypeSubject(id)) });
    return changes.flatMap(({ id, before, after }) => {
      const subject = hypeSubject(id);
      const own = waiting.filter((post) => post.subject === subject);
      if (own.length === 0) return [];
      const moved = own.flatMap((post) =>
        before && stillFits(before, after) ? [this.planHype(post.slot.split('/')[0] as Beat, after, post)] : [],
      );
      return [{ bot, subject, posts: moved }];
    });
  }

  /** Withdraws the cards of battles that changed. A hype post's text names no date, so it gets a new card. */
  private async renewCards(tx: Tx, bot: string, changes: Change[]): Promise<void> {
    for (const { id, payload } of await this.pending(tx, bot)) {
      const change = changes.find((changed) => changed.id === payload.battle.id);
      if (!change) continue;
      await this.approvals.withdraw(tx, id, 'The battle has changed.');
      const battle = change.after;
      if (!('beat' in payload) || !stillFits(payload.battle, battle)) continue;
      const { until } = timesOf(payload.beat, battle.starts, this.settings.zone);
      if (until < this.clock.date()) continue;
      const post = { ...payload.post, content: this.withDetails(payload.post.content, battle) };
      await this.approvals.request(
        tx,
        this.hype,
        { ...payload, post, battle },
        { bot, origin: post, expiresAt: until },
      );
    }
  }
}
