import { Injectable } from '@nestjs/common';
import { type Author, type Entry, type EntrySource, newId, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import { findPersonalData } from '#secrets';
import type { Origin } from '../curation/notices.js';
import { MOST_PENDING, Review } from '../curation/review.js';
import { type Authored, nameOf, secretIn, textOf, WAITING, type Wording } from '../entry.js';
import { EntryPublisher } from '../graph/entry-publisher.js';
import { Authors, type TrackRecord } from '../trust/authors.js';
import { basisOf, precedentsOf, wasTurnedDown } from '../trust/basis.js';
import { safeName } from '../trust/status-moves.js';
import { fingerprintOf, projectKeyOf } from './contribution.js';

const MOST_PER_HOUR = 60;

export interface Submission {
  wording: Wording;
  author: Author;
  source: EntrySource;
  ref?: string;
  submittedAt?: Date;
  quoting?: string;
  origin?: Origin;
}

/** For a repeat, `ref` names the entry that already says it. */
export type Admission = { ref: string; isRepeat: boolean } | Refusal;

type NewEntry = ReturnType<typeof draftOf> & Pick<Prisma.EntryCreateManyInput, 'status' | 'basis'>;

export function secretRefusal(kind: string): Refusal {
  return new Refusal(`That holds a secret (${kind}), so none of it was kept. Replace the secret if it is real.`);
}

function draftOf({ wording, author, ref = newId(), submittedAt = new Date(), ...rest }: Submission) {
  return {
    ...wording,
    ...rest,
    ref,
    submittedAt,
    authorId: author.id,
    fingerprint: fingerprintOf(wording),
    projectKey: wording.type === 'project' && wording.title ? projectKeyOf(wording.title) : null,
    personalData: findPersonalData(textOf(wording)) ?? null,
  };
}

/**
 * Whether a submission is a duplicate of `twin`. If `twin` was turned down, only its own author is stopped from
 * submitting it again, unless they are a steward.
 */
function isRepeatedBy(twin: Entry, author: Author, { tier }: TrackRecord): boolean {
  if (wasTurnedDown(twin)) return twin.authorId === author.id && tier !== 'steward';
  return (twin.status === 'canonical' && !twin.hasOldStatus) || WAITING.includes(twin.status);
}

/** Every contribution comes in through here, whatever its source. A batch takes a fixed number of statements. */
@Injectable()
export class ContributionIntake {
  constructor(
    private readonly authors: Authors,
    private readonly review: Review,
    private readonly publisher: EntryPublisher,
  ) {}

  /** Returns one result for each submission, in order. Call it under the graph's lock. */
  async admit(tx: Tx, submissions: Submission[]): Promise<Admission[]> {
    const drafts = submissions.map((submission) => ({ submission, draft: draftOf(submission) }));
    const authors = new Map(submissions.map(({ author }) => [author.id, author]));
    const recordOf = await this.authors.recordsOf(tx, [...authors.values()]);
    const precedents = await precedentsOf(
      tx,
      drafts.map(({ draft }) => draft),
    );
    const accepted: NewEntry[] = [];

    const admissions = drafts.map(({ submission: { author, source, wording }, draft }): Admission => {
      const record = recordOf(author);
      const secret = secretIn(wording, author);
      if (secret) return secretRefusal(secret);
      if (record.tier === 'revoked') return new Refusal('A steward has revoked your right to contribute.', 'forbidden');
      const twin =
        accepted.findLast(({ fingerprint }) => fingerprint === draft.fingerprint) ??
        precedents.twins.find(
          (entry) => entry.fingerprint === draft.fingerprint && isRepeatedBy(entry, author, record),
        );
      // A project may return to an earlier status within one batch.
      const latest = draft.projectKey && accepted.findLast(({ projectKey }) => projectKey === draft.projectKey);
      if (twin && (!latest || latest === twin)) return { ref: twin.ref, isRepeat: true };

      const basis = basisOf(draft, record, precedents);
      const isOverCap = !basis && record.tier === 'newcomer' && record.pending >= MOST_PENDING;
      const refusal = source === 'website' ? undefined : limitFor(record, isOverCap);
      if (refusal) return refusal;

      if (!basis && !isOverCap) record.pending++;
      if (basis && draft.projectKey && !precedents.projectAuthors.has(draft.projectKey))
        precedents.projectAuthors.set(draft.projectKey, author.id);
      const first = precedents.promoted.find(({ projectKey }) => projectKey === draft.projectKey);
      const reviewed = basis === 'authorship' && { title: safeName(draft.title, first?.title), quoting: undefined };
      accepted.push({ ...draft, ...reviewed, basis, status: isOverCap ? 'held' : 'pending' });
      return { ref: draft.ref, isRepeat: false };
    });

    await this.store(tx, accepted, authors);
    return admissions;
  }

  private async store(tx: Tx, drafts: NewEntry[], authors: Map<number, Author>): Promise<void> {
    if (drafts.length === 0) return;
    const rows = await tx.entry.createManyAndReturn({ data: drafts });
    const entries = rows.map((entry): Authored => ({ ...entry, author: authors.get(entry.authorId) as Author }));
    await tx.entryEvent.createMany({
      data: entries.map(({ id, status, author }) => ({ entryId: id, status, by: nameOf(author) })),
    });
    await this.publisher.promote(
      tx,
      entries.filter(({ basis }) => basis),
      'the gate',
    );
    await this.review.open(
      tx,
      entries.filter(({ basis, status }) => !basis && status === 'pending'),
    );
  }
}

function limitFor({ tier, lastHour }: TrackRecord, isOverCap: boolean): Refusal | undefined {
  if (isOverCap)
    return new Refusal(
      `You have ${MOST_PENDING} contributions pending, which is the limit. Send this again once a steward has decided one.`,
      'limited',
    );
  if (tier === 'steward' || lastHour < MOST_PER_HOUR) return undefined;
  return new Refusal(`The limit is ${MOST_PER_HOUR} contributions an hour. Send this again later.`, 'limited');
}
