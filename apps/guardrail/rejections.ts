import { Injectable } from '@nestjs/common';
import { Breaker, getChat, isPrivateChat, People } from '#bots';
import type { BotConfig } from '#config';
import { Db, type Rejection, type Tx } from '#db';
import { type Content, findPost, Posts } from '#posts';
import { redactSecrets } from '#secrets';
import { clip } from '#text';
import type { Review } from './reviewer.js';

const SHOWN_DRAFT_LIMIT = 250;

/** Counts silenced replies toward the breaker, and tells the owner when it opens. */
@Injectable()
export class Rejections {
  constructor(
    private readonly db: Db,
    private readonly breaker: Breaker,
    private readonly posts: Posts,
    private readonly people: People,
  ) {}

  record(bot: BotConfig, postId: string, userId: string, { rejected, reason }: Review): Promise<void> {
    return this.db.transact(async (tx) => {
      const counted = await this.breaker.record(tx, bot, {
        postId,
        userId,
        drafts: rejected.map(redactSecrets),
        reason: redactSecrets(reason),
      });
      if (counted) await this.posts.alert(tx, `breaker:${postId}`, alertOf(bot, await this.forReader(tx, counted)));
    });
  }

  /** A deputy is not shown what was written for a private chat. */
  private async forReader(tx: Tx, counted: Rejection[]): Promise<Rejection[]> {
    if (!(await this.people.deputy(tx))) return counted;
    const shown: Rejection[] = [];
    for (const rejection of counted) {
      const post = await findPost(tx, { id: rejection.postId });
      const isOpen = post && !isPrivateChat(await getChat(tx, post.chatId));
      shown.push(isOpen ? rejection : { ...rejection, drafts: [], reason: 'In a private chat.' });
    }
    return shown;
  }
}

function alertOf({ name, triggers }: BotConfig, counted: Rejection[]): Content {
  const entries = counted.map(({ reason, drafts }, index) =>
    [
      `${index + 1}. ${clip(reason, SHOWN_DRAFT_LIMIT / 2)}`,
      ...drafts.map((draft) => `“${clip(draft, SHOWN_DRAFT_LIMIT)}”`),
    ].join('\n'),
  );
  return {
    header: `${name} is read-only: ${counted.length} of its replies were silenced within ${triggers.breaker.hours} hours. Its commands still work.`,
    text: entries.join('\n\n'),
    buttons: [[{ label: 'Resume', operation: 'bots.resume', input: { bot: name }, style: 'success' }]],
  };
}
