import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Tx } from '#db';
import { type Button, Content } from './messages.js';

/**
 * What a tap sends back, in 64 bytes: the post's id and a digest of the button. An edit that changes a button's
 * input changes its digest, so a tap on the earlier one finds nothing.
 */
export function buttonData(postId: string, { operation, input }: Button): string {
  const fields = Object.entries(input).toSorted(([a], [b]) => a.localeCompare(b));
  return `${postId}:${createHash('sha256')
    .update(JSON.stringify([operation, fields]))
    .digest('base64url')
    .slice(0, 12)}`;
}

/** The button that was tapped, if a post in that chat still has it. */
export async function findButton(tx: Tx, chatId: number, data: string): Promise<Button | undefined> {
  const id = z.uuid().safeParse(data.split(':')[0]).data;
  const post = id ? await tx.post.findFirst({ where: { id, chatId } }) : null;
  const buttons = post ? Content.parse(post.content).buttons : undefined;
  return buttons?.flat().find((button) => buttonData(id ?? '', button) === data);
}
