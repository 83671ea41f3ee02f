import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, approvalsAbout, defineKind, findApproval, pendingApprovals } from '#approvals';
import { chatsById, isPrivateChat } from '#bots';
import { defineJob, handleJob, Jobs } from '#bus';
import { Db, type Lifecycle, type Tx } from '#db';
import { Refusal } from '#errors';
import { findPost, postIdsOfTurns, Posts, sentPostsAmong } from '#posts';
import { type RecordChange, Records } from '#records';
import type { Skill } from '#skill';
import { Clock } from '#time';
import { Fix, Former, reworded, StalePosts, WINDOW_MS, wordingOf } from './stale-posts.js';

/** An import that changes more records than this replaces the data, so no corrections are offered. */
const MOST_CHANGES = 200;

const Changed = z.object({ bot: z.string(), collection: z.string(), formers: z.array(Former) });
type Changed = z.infer<typeof Changed>;

const OFFER = defineJob({ name: 'corrections.offer', host: 'guardrail', payload: Changed });

/** When a record changes, offers the owner to correct the recent posts that stated it. It calls no model. */
@Module({ providers: [StalePosts] })
export class CorrectionsSkill implements Skill {
  readonly name = 'corrections';
  readonly host = 'guardrail';
  readonly operations = [];
  readonly jobs = [handleJob(OFFER, { run: (changed, { id }) => this.offer(changed, id) })];

  private readonly kind = defineKind({
    name: 'correction',
    host: 'guardrail',
    payload: Changed.extend({ fixes: z.array(Fix) }),
    labels: { approve: 'Correct', reject: 'Leave' },
    card: ({ bot, collection, fixes }) => ({
      title: `${bot}'s ${collection} changed. Correct ${fixes.length === 1 ? 'this post' : `these ${fixes.length} posts`}?`,
      body: fixes.map(describe).join('\n\n'),
    }),
    apply: (tx, { fixes }, { decidedBy }) => this.correct(tx, fixes, decidedBy ?? 'the owner'),
  });
  readonly approvalKinds = [this.kind];
  readonly lifecycle: Lifecycle = { eraseTurns: (tx, { ids }) => this.eraseCardsAbout(tx, ids) };

  constructor(
    private readonly db: Db,
    private readonly queue: Jobs,
    private readonly posts: Posts,
    private readonly approvals: Approvals,
    private readonly records: Records,
    private readonly stalePosts: StalePosts,
    private readonly clock: Clock,
  ) {
    records.onChange((tx, changes) => this.notice(tx, changes));
  }

  private async notice(tx: Tx, changes: RecordChange[]): Promise<void> {
    const rows = changes.flatMap(({ before }) => before ?? []);
    if (!changes[0]) return;
    const { bot, collection } = changes[0];
    const lane = `corrections/${bot}/${collection.name}`;
    if (rows.length === 0 || rows.length > MOST_CHANGES) {
      // Nothing new is offered, but a card that is still open may now hold old totals or values.
      if (rows.length > 0 || collection.heading)
        await this.queue.add(tx, OFFER, { bot, collection: collection.name, formers: [] }, { lane });
      return;
    }
    // The table is read outside the transaction, so it still has its old values.
    const unchanged = this.records.table(collection, bot);
    const heading = await collection.heading?.(unchanged);
    const at = this.clock.now();
    const formers: Former[] = rows.map((row) => ({ id: row.id, version: row.version, text: unchanged.line(row), at }));
    if (heading) formers.push({ text: heading, at });
    await this.queue.add(tx, OFFER, { bot, collection: collection.name, formers }, { lane });
  }

  /** The new card replaces any open one, whose values are now out of date. */
  private async offer({ bot, collection, formers: latest }: Changed, jobId: number): Promise<void> {
    const key = `correction:${jobId}`;
    if (await findApproval(this.db, { key })) return;
    const pending = await pendingApprovals(this.db, this.kind, bot);
    const open = pending.filter(({ payload }) => payload.collection === collection);
    const offered = open.map(({ payload }) => payload);
    const formers = [...offered.flatMap((offer) => offer.formers), ...latest].filter(
      ({ at }) => at > this.clock.now() - WINDOW_MS,
    );
    const table = this.records.named(bot, collection);
    const fixes = await this.stalePosts.fixes(table, formers);
    const wording = (all: Fix[]) => all.map(({ postId, text, note }) => [postId, text, note]).join();
    if (wording(fixes) === wording(offered.flatMap((offer) => offer.fixes))) return;

    await this.db.transact(async (tx) => {
      for (const { id } of open) await this.approvals.withdraw(tx, id, 'The records have changed again.');
      if (fixes.length === 0) return;
      const isPrivate = table.collection.private || (await this.quotesPrivateChat(tx, fixes));
      const request = { bot, key, isPrivate, expiresAt: this.clock.fromNow(WINDOW_MS) };
      await this.approvals.request(tx, this.kind, { bot, collection, formers, fixes }, request);
    });
  }

  private async quotesPrivateChat(tx: Tx, fixes: Fix[]): Promise<boolean> {
    const posts = await sentPostsAmong(
      tx,
      fixes.map(({ postId }) => postId),
    );
    const chats = await chatsById(
      tx,
      posts.map(({ chatId }) => chatId),
    );
    return [...chats.values()].some(isPrivateChat);
  }

  private async eraseCardsAbout(tx: Tx, turnIds: string[]): Promise<void> {
    const ids = await postIdsOfTurns(tx, turnIds);
    const cards = await approvalsAbout(tx, { kindPrefix: this.kind.name, field: 'postId', ids });
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );
  }

  private async correct(tx: Tx, fixes: Fix[], approver: string): Promise<string> {
    let count = 0;
    for (const { postId, was, text: wording, note } of fixes) {
      const post = await findPost(tx, { id: postId });
      if (!post || wordingOf(post.content) !== was) continue;
      const { content } = post;
      const { text, footer: kept } = reworded(content, wording);
      const footer = kept?.endsWith(note) ? kept : [kept, note].filter(Boolean).join('\n');
      const after = { ...content, text, footer, source: 'trusted' } as const;
      await this.posts.revise(tx, postId, {
        event: 'correct',
        before: content,
        after,
        by: { name: approver, via: 'card' },
      });
      count++;
    }
    if (count === 0) throw new Refusal('Those posts have been changed or removed since.');
    return count === 1 ? 'The post is corrected.' : `${count} posts are corrected.`;
  }
}

/** Shows the lines that change. */
function describe({ chat, was, text, note }: Fix): string {
  const [before, after] = [was.split('\n'), text.split('\n')];
  const only = (lines: string[], others: string[]) =>
    lines.filter((line) => !others.includes(line)).join('\n') || lines.join('\n');
  return `In ${chat || 'a private chat'}: “${only(before, after)}”\nbecomes: “${only(after, before)}” ${note}`;
}
