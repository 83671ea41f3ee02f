// Corrections and retractions of sent posts, for the audit log.
import type { RevisionKind, Tx } from '#db';
import type { Content } from './messages.js';

export interface Revision {
  event: RevisionKind;
  before: Content;
  after: Content;
  by: { userId?: string; name: string; via: string };
}

const wordsOf = ({ header, text, footer }: Content) => [header, text, footer].filter(Boolean).join('\n\n');

export async function logRevision(tx: Tx, postId: string, { event, before, after, by }: Revision): Promise<void> {
  const actor = { actorId: by.userId, actorName: by.name, via: by.via };
  await tx.postRevision.create({ data: { postId, event, ...actor, before: wordsOf(before), after: wordsOf(after) } });
}

/** Newest first. A post's latest revision has a `failure` if the chat does not show it. */
export async function listRevisions(tx: Tx, { cursor, take }: { cursor?: number; take: number }) {
  const latest = { select: { id: true }, orderBy: { id: 'desc' }, take: 1 } as const;
  const rows = await tx.postRevision.findMany({
    where: { id: { lt: cursor } },
    include: { post: { select: { bot: true, chatId: true, reason: true, revisions: latest } } },
    orderBy: { id: 'desc' },
    take,
  });
  return rows.map(({ post: { bot, chatId, reason, revisions }, ...revision }) => ({
    ...revision,
    bot,
    chatId,
    failure: revisions[0]?.id === revision.id ? reason : null,
  }));
}
