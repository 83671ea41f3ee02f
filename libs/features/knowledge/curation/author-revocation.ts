import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals } from '#approvals';
import type { Update } from '#conversations';
import type { Author, Prisma, Tx } from '#db';
import { Refusal } from '#errors';
import { Posts } from '#posts';
import { type Caller, defineOperation, type Operation } from '#skill';
import { Clock } from '#time';
import { moveEntries, nameOf, PROMOTED, RowId, WAITING } from '../entry.js';
import { EntryPublisher } from '../graph/entry-publisher.js';
import { Authors } from '../trust/authors.js';
import { Reason } from './curation-operations.js';
import { Review } from './review.js';

const HOW = 'Name one of their entries (#12), give their FID or Telegram id, or reply to their message.';

const Target = z.object({
  id: RowId.optional(),
  entryId: RowId.optional().describe('In place of the id: any entry of theirs'),
  account: z.string().max(40).optional().describe('In place of the id: their FID or Telegram id'),
  reason: Reason,
});
type Target = z.output<typeof Target>;

function readTarget(args: string, { repliedTo }: Update): z.input<typeof Target> {
  if (repliedTo && !repliedTo.isBot) return { account: repliedTo.from.id, reason: args || undefined };
  const [, hash, digits, reason] = /^(?:(#)|fid[\s:]*)?(\d+)\b[\s:,]*(.*)/is.exec(args) ?? [];
  return { ...(hash ? { entryId: digits } : { account: digits }), reason: reason || undefined };
}

function whereOf({ id, entryId, account }: Target): Prisma.AuthorWhereInput {
  if (id) return { id };
  if (entryId) return { entries: { some: { id: entryId } } };
  if (!account) throw new Refusal(HOW);
  const fid = RowId.safeParse(account).data;
  return { OR: [{ userId: account }, ...(fid ? [{ fid }] : [])] };
}

async function findAuthor(tx: Tx, target: Target): Promise<Author> {
  const [author, other] = await tx.author.findMany({ where: whereOf(target), take: 2 });
  if (!author) throw new Refusal('No contributor matches that.', 'not_found');
  if (other) throw new Refusal("That number is one author's FID and another's Telegram id. Name one of their entries.");
  return author;
}

/** Revokes an author. Every entry names its author, so all of one author's spam can be removed at once. */
@Injectable()
export class AuthorRevocation {
  constructor(
    private readonly approvals: Approvals,
    private readonly posts: Posts,
    private readonly authors: Authors,
    private readonly review: Review,
    private readonly publisher: EntryPublisher,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.revoke',
      description: 'Revoke an author and all that they contributed',
      input: Target,
      output: z.object({ name: z.string(), retracted: z.int(), rejected: z.int() }),
      access: { role: 'steward' },
      writes: true,
      command: {
        name: 'curate revoke',
        aliases: ['bonfire revoke'],
        usage: '<#entry | FID | Telegram id> [reason]',
        parse: readTarget,
      },
      admin: 'POST authors/:id/revoke',
      public: 'POST authors/:id/revoke',
      run: (target, caller) => this.revoke(target, caller),
      render: ({ name, retracted, rejected }) => `Revoked ${name}: ${retracted} retracted, ${rejected} rejected.`,
    }),
    defineOperation({
      name: 'knowledge.reinstate',
      description: 'Let a revoked author contribute again',
      input: Target,
      output: z.object({ name: z.string() }),
      access: { role: 'steward' },
      writes: true,
      command: {
        name: 'curate reinstate',
        aliases: ['bonfire reinstate'],
        usage: '<#entry | FID | Telegram id>',
        parse: readTarget,
      },
      admin: 'POST authors/:id/reinstate',
      run: async (target, { db }) => {
        const { id } = await findAuthor(db, target);
        return { name: nameOf(await db.author.update({ where: { id }, data: { revokedAt: null } })) };
      },
      render: ({ name }) => `${name} may contribute again. What was retracted stays so.`,
    }),
  ];

  private async revoke(target: Target, { db, name: by }: Caller) {
    const author = await findAuthor(db, target);
    if ((await this.authors.recordOf(db, author)).tier === 'steward')
      throw new Refusal(`${nameOf(author)} is a steward. Take that role away first.`, 'conflict');
    const reason = target.reason ?? 'Its author was revoked.';
    const entries = await this.review.lock(db, { authorId: author.id, status: { in: [...PROMOTED, ...WAITING] } });
    const waiting = entries.filter(({ status }) => WAITING.includes(status));
    const promoted = entries.filter(({ status }) => PROMOTED.includes(status));

    await db.author.update({ where: { id: author.id }, data: { revokedAt: this.clock.date(), tokenHash: null } });
    await this.publisher.retract(db, promoted, by, reason);
    await moveEntries(
      db,
      waiting.map(({ id }) => id),
      { status: 'rejected', by, reason },
    );
    for (const { approvalId } of waiting) if (approvalId) await this.approvals.withdraw(db, approvalId, reason);
    if (author.userId && !author.revokedAt) {
      const why = target.reason ? ` Reason: ${target.reason}` : '';
      await this.posts.tell(db, author.userId, { text: `A steward revoked all your contributions.${why}` });
    }
    return { name: nameOf(author), retracted: promoted.length, rejected: waiting.length };
  }
}
