import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, playgroundChatIds } from '#bots';
import type { Tx } from '#db';
import { Posts } from '#posts';
import { clip } from '#text';
import { type Authored, textOf } from '../entry.js';

const Origin = z.object({ bot: z.string(), chatId: z.int(), topic: z.int(), replyTo: z.string() });
export type Origin = z.infer<typeof Origin>;

/** Whether all of these entries came from the playground. Nobody is notified about those. */
export async function areFromPlayground(tx: Tx, entries: Authored[]): Promise<boolean> {
  const playground = await playgroundChatIds(tx);
  return entries.every(({ origin }) => playground.includes(Origin.safeParse(origin).data?.chatId ?? 0));
}

/** Tells authors what became of their contributions. */
@Injectable()
export class Notices {
  constructor(
    private readonly bots: Bots,
    private readonly posts: Posts,
  ) {}

  /** Replies to the message that contributed the entry. A web contributor gets a DM, if they have linked Telegram. */
  async tell(tx: Tx, entry: Authored, outcome: string, reason?: string | null): Promise<void> {
    const text = `Your contribution #${entry.id} ${outcome}.${reason ? ` Reason: ${reason}` : ''}`;
    const origin = Origin.safeParse(entry.origin).data;
    if (origin && this.bots.find(origin.bot))
      await this.posts.submit(tx, { ...origin, content: { text, source: 'trusted' } });
    else if (entry.author.userId)
      await this.posts.tell(tx, entry.author.userId, { text, footer: clip(textOf(entry), 80) });
  }
}
