import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, defineKind } from '#approvals';
import { Bots } from '#bots';
import { defineJob, Jobs } from '#bus';
import { Settings } from '#config';
import { type Approval, newId, type Prisma, type Tx } from '#db';
import { Posts } from '#posts';
import { clip } from '#text';
import { Clock, DAY_MS } from '#time';
import {
  type Authored,
  citationOf,
  type EntryView,
  lockGraph,
  moveEntries,
  nameOf,
  NO_WORDING,
  secretIn,
  textOf,
  WITH_AUTHOR,
} from '../entry.js';
import { EntryPublisher } from '../graph/entry-publisher.js';
import { SearchIndex } from '../search/search-index.js';
import { Authors, describeRecord, type TrackRecord } from '../trust/authors.js';
import { areFromPlayground, Notices } from './notices.js';

export const MOST_PENDING = 5;
const STALE_DAYS = 30;
const SIMILAR_SHOWN = 3;

/** Reads the Respect of an author who has pending entries, and searches for entries like theirs. */
export const SCREEN = defineJob({
  name: 'knowledge.screen',
  host: 'bonfire-gateway',
  payload: z.object({ authorId: z.int() }),
});

const Dossier = z.object({ entryId: z.int(), heading: z.string(), text: z.string(), notes: z.array(z.string()) });
type Dossier = z.infer<typeof Dossier>;

function dossierOf(entry: Authored, record: TrackRecord, similar: EntryView[] = []): Dossier {
  const { id, type, source, author, quoting, personalData } = entry;
  const ids = [author.userId && `Telegram ${author.userId}`, author.fid && `FID ${author.fid}`].filter(Boolean);
  const notes = [
    `Author: ${nameOf(author)} (${ids.join(', ')}), ${describeRecord(record)}`,
    quoting && `It quotes a message from ${quoting}.`,
    personalData && `Personal data: it seems to hold ${personalData}.`,
    ...similar.map((other) => `Similar: ${citationOf(other)}: ${clip(other.text.replaceAll('\n', ' · '), 200)}`),
    `To give a reason: /curate reject ${id} <reason>`,
  ];
  return {
    entryId: id,
    heading: `Contribution #${id}, a ${type} (via ${source})`,
    text: textOf(entry),
    notes: notes.flatMap((note) => note || []),
  };
}

/** The stewards' review of pending entries. Each entry has one approval. */
@Injectable()
export class Review {
  constructor(
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly approvals: Approvals,
    private readonly authors: Authors,
    private readonly publisher: EntryPublisher,
    private readonly index: SearchIndex,
    private readonly notices: Notices,
    private readonly clock: Clock,
  ) {}

  readonly kind = defineKind({
    name: 'contribution',
    host: 'bonfire-gateway',
    payload: Dossier,
    source: 'member',
    card: ({ heading, text, notes }) => ({ title: heading, body: `${text}\n\n${notes.join('\n')}` }),
    mayDecide: (_, { roles }) => roles.has('steward'),
    apply: (tx, { entryId }, approval) => this.settle(tx, entryId, (entry) => this.promote(tx, entry, approval)),
    closed: async (tx, { entryId }, approval) => {
      await this.settle(tx, entryId, (entry) => this.close(tx, entry, approval));
    },
  });

  /** Opens an approval for each pending entry. Stewards get one reminder a day, not a card for each. */
  async open(tx: Tx, entries: Authored[]): Promise<void> {
    if (entries.length === 0) return;
    const authors = [...new Map(entries.map(({ author }) => [author.id, author])).values()];
    const recordOf = await this.authors.recordsOf(tx, authors);
    const items = entries.map((entry) => ({ id: newId(), payload: dossierOf(entry, recordOf(entry.author)) }));
    await this.approvals.enqueue(tx, this.kind, items, {
      bot: this.bots.messengers[0]?.name ?? '',
      expiresAt: this.clock.fromNow(STALE_DAYS * DAY_MS),
    });
    await tx.$executeRaw`
      UPDATE "Entry" SET "approvalId" = given.approval
      FROM unnest(${entries.map(({ id }) => id)}::int[], ${items.map(({ id }) => id)}::uuid[]) AS given(id, approval)
      WHERE "Entry".id = given.id`;
    await this.jobs.addAll(
      tx,
      SCREEN,
      authors.map(({ id }) => ({ payload: { authorId: id }, lane: SCREEN.name })),
    );
    if (await areFromPlayground(tx, entries)) return;
    await this.posts.alert(tx, `contributions:${this.clock.today(this.settings.zone)}`, {
      text: 'New contributions wait for a steward. /curate shows the oldest.',
    });
  }

  async similarTo(tx: Tx, entry: Authored): Promise<EntryView[]> {
    const words = [entry.title, entry.projectStatus, entry.body].join(' ');
    const found = await this.index.find(tx, words, { limit: SIMILAR_SHOWN + 1 });
    return found.filter(({ id }) => id !== entry.id).slice(0, SIMILAR_SHOWN);
  }

  /** Brings the entry's card up to date with its author's record and the graph. */
  async brief(tx: Tx, entry: Authored): Promise<void> {
    if (!entry.approvalId) return;
    const dossier = dossierOf(entry, await this.authors.recordOf(tx, entry.author), await this.similarTo(tx, entry));
    await this.approvals.refresh(tx, this.kind, entry.approvalId, dossier);
  }

  /**
   * Locks these entries' approvals and then the graph, and returns the entries. A tap locks in the same order, so the
   * two cannot deadlock.
   */
  async lock(tx: Tx, where: Prisma.EntryWhereInput): Promise<Authored[]> {
    const pending = await tx.entry.findMany({ where: { AND: where, status: 'pending' }, select: { approvalId: true } });
    const ids = pending.flatMap(({ approvalId }) => approvalId ?? []);
    await this.approvals.lockAll(tx, ids);
    await lockGraph(tx);
    return tx.entry.findMany({ where, orderBy: { id: 'asc' }, include: WITH_AUTHOR });
  }

  /** Applies a decision to a pending entry. That frees a place, so the author's oldest held entries become pending. */
  private async settle(tx: Tx, id: number, end: (entry: Authored) => Promise<string>): Promise<string> {
    await lockGraph(tx);
    const entry = await tx.entry.findUniqueOrThrow({ where: { id }, include: WITH_AUTHOR });
    if (entry.status !== 'pending') return `Nothing changed: #${id} was already ${entry.status}.`;
    const result = await end(entry);

    const { authorId } = entry;
    const room = MOST_PENDING - (await tx.entry.count({ where: { authorId, status: 'pending' } }));
    const held = await tx.entry.findMany({
      where: { authorId, status: 'held' },
      orderBy: { id: 'asc' },
      take: Math.max(room, 0),
      include: WITH_AUTHOR,
    });
    await moveEntries(
      tx,
      held.map((next) => next.id),
      { status: 'pending', by: 'the gate' },
    );
    await this.open(tx, held);
    return result;
  }

  private async promote(tx: Tx, entry: Authored, approval: Approval): Promise<string> {
    // Check again, because the fleet may have been given a new secret since the entry came in.
    const secret = secretIn(entry, entry.author);
    if (secret) return this.erase(tx, entry, approval, `It held a secret (${secret}).`);

    await tx.entry.updateMany({ where: { id: entry.id, basis: null }, data: { basis: 'review' } });
    await this.publisher.promote(tx, [entry], approval.decidedBy ?? '');
    await this.notices.tell(tx, entry, 'was approved, and is in the knowledge graph', approval.result);
    return `#${entry.id} is in the knowledge graph.`;
  }

  private async erase(tx: Tx, { id, author }: Authored, approval: Approval, reason: string): Promise<string> {
    const erased = { ...(await tx.entry.update({ where: { id }, data: NO_WORDING })), author };
    await this.approvals.refresh(
      tx,
      this.kind,
      approval.id,
      dossierOf(erased, await this.authors.recordOf(tx, author)),
    );
    await this.close(tx, erased, { status: 'rejected', decidedBy: 'the gate', result: reason });
    return `It was not promoted, and its text is erased. ${reason}`;
  }

  private async close(
    tx: Tx,
    entry: Authored,
    { status: ending, decidedBy, result }: Pick<Approval, 'status' | 'decidedBy' | 'result'>,
  ): Promise<string> {
    const status = ending === 'expired' ? 'archived' : 'rejected';
    const reason = ending === 'expired' ? `No steward decided it in ${STALE_DAYS} days.` : result;
    await moveEntries(tx, [entry.id], { status, reason, by: decidedBy ?? 'the gate' });
    await this.notices.tell(tx, entry, `was ${status}`, reason);
    return status;
  }
}
