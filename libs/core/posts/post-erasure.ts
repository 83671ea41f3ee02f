// Erasing posts' words, for forgetting and retention.
import { eraseMessagesWith } from '#bus';
import { asJson, type Prisma, type Tx } from '#db';
import { alertKey } from './keys.js';
import type { Content } from './messages.js';

const BLANK = { content: { text: '' }, reason: null };

export async function postIdsOfTurns(tx: Tx, turnIds: string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`SELECT id FROM "Post" WHERE "turnId" = ANY (${turnIds}::uuid[])`;
  return rows.map(({ id }) => id);
}

/** The header, text and footer of each post that answers one of these turns, and its earlier wordings. */
export function postTextsOfTurns(tx: Tx, turnIds: string[]): Promise<{ turnId: string; texts: string[] }[]> {
  return tx.$queryRaw`
    SELECT "turnId", array_remove(ARRAY[content ->> 'header', content ->> 'text', content ->> 'footer'], NULL)
      || ARRAY(SELECT unnest(ARRAY[before, after]) FROM "PostRevision" WHERE "postId" = p.id) AS texts
    FROM "Post" p WHERE "turnId" = ANY (${turnIds}::uuid[])`;
}

/** Picks the posts that meet all of its conditions. */
export interface PostMatch {
  chatId?: number;
  keyPrefix?: string;
  keyContains?: string;
  textContains?: string;
  /** A reply to the post runs an operation with this value in its input. */
  replyInput?: { field: string; value: string | number };
}

function whereOf({ chatId, keyPrefix, keyContains, textContains, replyInput }: PostMatch): Prisma.PostWhereInput {
  const AND: Prisma.PostWhereInput[] = [];
  if (textContains) {
    const earlier = { revisions: { some: { before: { contains: textContains } } } };
    AND.push({ OR: [{ content: { path: ['text'], string_contains: textContains } }, earlier] });
  }
  if (replyInput) AND.push({ content: { path: ['onReply', 'input', replyInput.field], equals: replyInput.value } });
  return { chatId, key: { startsWith: keyPrefix, contains: keyContains }, AND };
}

/** Blanks the posts that any of these picks. */
export async function blankMatchingPosts(tx: Tx, matches: PostMatch[]): Promise<void> {
  const rows = await tx.post.findMany({ where: { OR: matches.map(whereOf) }, select: { id: true } });
  await blankPosts(
    tx,
    rows.map(({ id }) => id),
  );
}

/** Erases these posts' words, and stops those that are not sent yet. The rows and buttons stay. */
export async function blankPosts(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await eraseMessagesWith(tx, ['post', 'id'], ids);
  await tx.$executeRaw`DELETE FROM "PostRevision" WHERE "postId" = ANY (${ids}::uuid[])`;
  await tx.$executeRaw`
    UPDATE "Post" SET content = '{"text": ""}' || (
        SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(content) WHERE key IN ('buttons', 'onReply')),
      reason = NULL,
      status = CASE WHEN status IN ('checking', 'awaiting_approval', 'queued', 'sending', 'unknown', 'failed') THEN 'silenced' ELSE status END
    WHERE id = ANY (${ids}::uuid[])`;
}

/** The breaker's alerts quote rejected drafts. This blanks the alerts that may quote these, and keeps their buttons. */
export async function blankBreakerAlerts(tx: Tx, rejections: { at: Date }[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Post" SET content = content - 'slots' - 'quotations' || '{"text": ""}' WHERE starts_with(key, ${alertKey('breaker:')})
      AND "createdAt" >= (SELECT min(at) - interval '1 minute' FROM unnest(${rejections.map(({ at }) => at)}::timestamptz[]) at)`;
}

/** Changes what is stored, and not what the chat shows. `Posts.edit` changes both. */
export async function overwriteStoredPosts(tx: Tx, ids: string[], content: Content): Promise<void> {
  await tx.post.updateMany({ where: { id: { in: ids } }, data: { content: asJson(content) } });
}

export async function deletePost(tx: Tx, id: string): Promise<void> {
  await tx.post.deleteMany({ where: { id } });
}

/** Deletes old posts that have ended. A post with a key is blanked instead, so that it is never posted again. */
export async function expirePosts(tx: Tx, cutoff: Date, { except }: { except: string[] }): Promise<void> {
  const ended: Prisma.PostWhereInput = {
    createdAt: { lt: cutoff },
    status: { in: ['sent', 'unknown', 'failed', 'silenced'] },
    id: { notIn: except },
  };
  await tx.postRevision.deleteMany({ where: { post: ended } });
  await tx.post.deleteMany({ where: { ...ended, key: null } });
  await tx.post.updateMany({ where: { ...ended, content: { not: BLANK.content } }, data: BLANK });
}
