import { Injectable } from '@nestjs/common';
import { type Actor, Approvals, isSurelyUndecided } from '#approvals';
import { handleJob } from '#bus';
import { Db, type Tx } from '#db';
import { Clock } from '#time';
import { WITH_AUTHOR } from '../entry.js';
import { Authors } from '../trust/authors.js';
import { basisOf, precedentsOf } from '../trust/basis.js';
import { Respect } from '../trust/respect.js';
import { Review, SCREEN } from './review.js';

const TRUST: Actor = { name: 'the trusted tier', roles: new Set(['steward']), via: 'job' };

/** The checks that are too slow for intake: reading the author's Respect, and searching for similar entries. */
@Injectable()
export class AuthorScreening {
  constructor(
    private readonly db: Db,
    private readonly approvals: Approvals,
    private readonly authors: Authors,
    private readonly respect: Respect,
    private readonly review: Review,
    private readonly clock: Clock,
  ) {}

  readonly job = handleJob(SCREEN, { run: ({ authorId }) => this.screen(authorId) });

  private async screen(authorId: number): Promise<void> {
    const known = await this.db.author.findUnique({ where: { id: authorId } });
    if (known) await this.respect.refresh(known);

    const pending = await this.db.entry.findMany({ where: { authorId, status: 'pending' }, include: WITH_AUTHOR });
    for (const entry of pending) await this.review.brief(this.db, entry);
    const author = pending[0]?.author;
    if (author && (await this.authors.recordOf(this.db, author)).tier === 'trusted')
      await this.db.transact((tx) => this.promoteTrusted(tx, authorId));
  }

  private async promoteTrusted(tx: Tx, authorId: number): Promise<void> {
    const entries = await this.review.lock(tx, { authorId, status: 'pending' });
    const precedents = await precedentsOf(tx, entries);
    const recordOf = await this.authors.recordsOf(
      tx,
      entries.map(({ author }) => author),
    );
    for (const entry of entries) {
      const id = entry.approvalId;
      if (!id || basisOf(entry, recordOf(entry.author), precedents) !== 'trust') continue;
      if (!(await isSurelyUndecided(tx, id, this.clock.date()))) continue;
      await tx.entry.update({ where: { id: entry.id }, data: { basis: 'trust' } });
      await this.approvals.decide(tx, { id, decision: 'approve' }, TRUST);
    }
  }
}
