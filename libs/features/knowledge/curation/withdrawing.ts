import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import type { Tx } from '#db';
import { moveEntries, nameOf, NO_WORDING, PROMOTED, WAITING } from '../entry.js';
import { Review } from './review.js';

/** The graph's part in /forget. */
@Injectable()
export class Withdrawing {
  constructor(
    private readonly approvals: Approvals,
    private readonly review: Review,
  ) {}

  /**
   * Erases the text of a member's contributions that are not in the graph, and answers with how many are. The rows stay,
   * so that being forgotten clears no track record.
   */
  async member(tx: Tx, userId: string): Promise<number> {
    const author = await tx.author.findUnique({ where: { userId } });
    if (!author) return 0;
    const entries = await this.review.lock(tx, { authorId: author.id });
    const outside = entries.filter(({ status }) => !PROMOTED.includes(status));
    const waiting = outside.filter(({ status }) => WAITING.includes(status)).map(({ id }) => id);

    await moveEntries(tx, waiting, { status: 'archived', by: nameOf(author), reason: 'Its author withdrew it.' });
    await this.approvals.erase(
      tx,
      outside.flatMap(({ approvalId }) => approvalId ?? []),
    );
    // What Bonfire has heard is recognised by its text, to keep it out of answers.
    await tx.entry.updateMany({
      where: { id: { in: outside.map(({ id }) => id) }, episodes: { none: {} } },
      data: NO_WORDING,
    });
    return entries.length - outside.length;
  }
}
