// Changes of a post's status that are made outside the commit of one of its stages. A stage uses `updatePost`.
import { asJson, type PostStatus, type Tx } from '#db';
import type { Outgoing } from './messages.js';
import { parsePost, type StoredPost } from './post-queries.js';

/** An approved post that then failed can be retried or given up from the same card. */
const WAITS_FOR_DECISION = { in: ['awaiting_approval', 'failed'] satisfies PostStatus[] };

/** False if the post is held already, or was withdrawn during its checks. */
export async function holdPostForApproval(tx: Tx, id: string): Promise<boolean> {
  const { count } = await tx.post.updateMany({
    where: { id, status: 'checking' },
    data: { status: 'awaiting_approval' },
  });
  return count > 0;
}

/** Stores the approved text. Undefined if the post is on its way or may have arrived. */
export async function queueApprovedPost(tx: Tx, { id, content }: Outgoing): Promise<StoredPost | undefined> {
  const [row] = await tx.post.updateManyAndReturn({
    where: { id, status: WAITS_FOR_DECISION },
    data: { status: 'queued', content: asJson(content) },
  });
  return row && parsePost(row);
}

export async function silenceUnapprovedPost(tx: Tx, id: string, reason: string): Promise<void> {
  await tx.post.updateMany({ where: { id, status: WAITS_FOR_DECISION }, data: { status: 'silenced', reason } });
}

/** Only a post whose delivery is unknown is queued: it has passed the guardrail, which a failed post may not have. */
export async function queueUnknownPost(tx: Tx, id: string): Promise<StoredPost | undefined> {
  const [row] = await tx.post.updateManyAndReturn({
    where: { id, status: 'unknown' },
    data: { status: 'queued', reason: null },
  });
  return row && parsePost(row);
}

export async function recheckFailedPost(tx: Tx, id: string): Promise<void> {
  await tx.post.updateMany({ where: { id, status: 'failed' }, data: { status: 'checking', reason: null } });
}

/** Silences the turn's unsent posts, and returns their ids. A post whose delivery is unknown only gets the reason. */
export async function silenceUnsentAnswers(tx: Tx, turnId: string, reason: string): Promise<string[]> {
  const silenced = await tx.post.updateManyAndReturn({
    where: { turnId, status: { in: ['checking', 'awaiting_approval', 'queued', 'failed'] } },
    data: { status: 'silenced', reason },
  });
  await tx.post.updateMany({ where: { turnId, status: 'unknown' }, data: { reason } });
  return silenced.map(({ id }) => id);
}
