import { Injectable } from '@nestjs/common';
import { defineKind, PostApproval } from '#approvals';
import { Chats, type Place } from '#bots';
import type { BotConfig } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import { type Content, type Generation, Posts } from '#posts';
import type { Caller } from '#skill';
import { asCast } from './cast-text.js';
import { Casts } from './casts.js';

export interface Proposal extends Content {
  generation?: Generation;
  /** After this the card expires. */
  expiresAt?: Date;
}

/** The line on the card that tells the approver that approving also casts the post. */
export function castNotice(content: Content): string {
  return asCast(content)
    ? 'It will also be cast to Farcaster.'
    : 'It is too long for Farcaster, so it will not be cast.';
}

/** Posts for a bot's group that need the owner's approval. Once approved, they are also cast if the bot can cast. */
@Injectable()
export class Announcements {
  readonly kind;

  constructor(
    private readonly db: Db,
    private readonly chats: Chats,
    private readonly posts: Posts,
    private readonly casts: Casts,
    { kind: plain }: PostApproval,
  ) {
    this.kind = defineKind({
      ...plain,
      name: 'announcement',
      card: (payload) => {
        const { title, body } = plain.card(payload);
        return { title: `${castNotice(payload.post.content)}\n${title}`, body };
      },
      apply: async (tx, { post }) => {
        await casts.addIfItFits(tx, post.id, post.content);
        return undefined;
      },
    });
  }

  /** The chat that gets the post that this caller asks for. A request from the playground is answered there. */
  async audience(bot: BotConfig, { in: from, db }: Caller): Promise<Place> {
    const here = from && { chatId: from.chatId, topic: from.topic };
    if (here && from.chat.sandbox) return here;
    const place = (await this.chats.homeOf(bot, db)) ?? (from?.bot === bot && from.chat.kind === 'group' && here);
    if (!place) throw new Refusal(`${bot.name} has no group for its posts yet. Send it /announce in one.`, 'conflict');
    return place;
  }

  async propose(key: string, bot: BotConfig, place: Place, proposal: Proposal): Promise<void> {
    const { generation, expiresAt, ...content } = proposal;
    const post = { ...place, bot: bot.name, content, unprompted: true, expiresAt: expiresAt?.getTime() };
    const kind = (await this.casts.comeWithApproval(this.db, post)) ? this.kind.name : undefined;
    await this.posts.submit(this.db, { ...post, key, generation, approval: { kind } });
  }
}
