import { Injectable } from '@nestjs/common';
import { Bots, Chats, conversationLane, People, PLAYGROUND_OWNER, type BotContext } from '#bots';
import { Bus } from '#bus';
import { Channels } from '#channel';
import { Db, newId, type Tx } from '#db';
import { clip } from '#text';
import { alertKey } from './keys.js';
import { type Content, type Draft, DRAFTS, Outgoing, postIn } from './messages.js';
import { logRevision, type Revision } from './post-revisions.js';
import { insertPost, updatePost } from './post-writes.js';

export interface NewPost extends Omit<Outgoing, 'id' | 'edit' | 'tap'>, Omit<Draft, 'post'> {
  /** Submitting the same key again posts nothing. */
  key?: string;
  /** Goes ahead of the ordinary messages that are waiting in its conversation. */
  urgent?: boolean;
}

/** An unprompted post waits while its bot is paused, so it has its own lane and delays no reply. */
export function laneOf(post: Outgoing): string {
  return conversationLane(post.bot, post) + (post.unprompted ? '/unprompted' : '');
}

/** Submits posts to the guardrail. Only a turn's own reply takes another route. */
@Injectable()
export class Posts {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly channels: Channels,
    private readonly people: People,
  ) {
    bus.onSetAside(async ({ id, fence, message, error }) => {
      const post = postIn(message);
      // An alert that itself fails raises no other.
      if (!post?.anyBot) {
        const text = `Some work kept failing and was set aside: ${clip(error, 300)}\nYou can replay it from the portal.`;
        await this.alert(db, `set-aside:${id}:${fence}`, { text });
      }
      return post && !post.edit ? [updatePost(post.id, { status: 'failed', reason: error })] : [];
    });
  }

  /** Hands a post to the guardrail when `tx` commits, and returns its id. */
  async submit(tx: Tx, { key, urgent, generation, approval, ...fields }: NewPost): Promise<string> {
    const known = () => tx.post.findUnique({ where: { key }, select: { id: true } });
    const earlier = key ? await known() : null;
    if (earlier) return earlier.id;

    const post = { ...fields, id: newId() };
    const placement = {
      key: key && `post:${key}`,
      lane: laneOf(post),
      urgent,
      turnId: post.turnId,
      writes: [insertPost(post, key)],
    };
    await this.bus.send(tx, DRAFTS, [{ ...placement, message: { post, generation, approval } }]);
    return (key && (await known())?.id) || post.id;
  }

  /** Replaces what a post shows, buttons included. Edits apply in order, once the post itself has gone out. */
  async edit(tx: Tx, id: string, content: Content): Promise<void> {
    const post = await tx.post.findUnique({ where: { id }, select: { bot: true, chatId: true, topic: true } });
    if (!post) return;
    const message = { post: { ...post, id, content, edit: true } };
    await this.bus.send(tx, DRAFTS, [{ message, lane: `post/${id}`, urgent: true }]);
  }

  /** An edit that a person asked for, which the audit log keeps. */
  async revise(tx: Tx, id: string, revision: Revision): Promise<void> {
    await this.edit(tx, id, revision.after);
    await logRevision(tx, id, revision);
  }

  /** The fleet's own notice to one person, in their DM, through whichever bot can reach them. */
  async tell(tx: Tx, userId: string, content: Content, key?: string): Promise<string | undefined> {
    const [messenger] = this.bots.messengers;
    if (!messenger) return undefined;
    // With no bot connected, the portal's playground is the only place where it can be read.
    const place = await this.chats.dm(this.bots.isConnected(messenger) ? userId : PLAYGROUND_OWNER, tx);
    return this.submit(tx, { ...place, bot: messenger.name, content, key, anyBot: true, urgent: true });
  }

  /** Tells the owner, or their deputy while they are away. Once per key. */
  async alert(tx: Tx, key: string, content: Content): Promise<void> {
    const reader = (await this.people.deputy(tx)) ?? (await this.people.fleet(tx)).ownerId ?? PLAYGROUND_OWNER;
    await this.tell(tx, reader, content, alertKey(key));
  }

  async hasAlerted(key: string): Promise<boolean> {
    return (await this.db.post.count({ where: { key: alertKey(key) } })) > 0;
  }

  /** Where to send a notice that did not arrive: through the next bot, and then from a deputy to the owner. */
  async detour(
    { bot, chatId }: Outgoing,
    { chat, ownerId }: BotContext,
  ): Promise<{ bot: string; chatId: number } | undefined> {
    const channel = this.channels.of(chat);
    const names = this.bots.messengers.filter((one) => channel.accountIdOf?.(one)).map(({ name }) => name);
    const [first, next] = [names[0], names[names.indexOf(bot) + 1]];
    if (next) return { bot: next, chatId };
    if (!first || !ownerId || this.channels.isDmOf(chat, ownerId)) return undefined;
    if (!this.channels.isDmOf(chat, await this.people.deputy())) return undefined;
    return { bot: first, chatId: (await this.chats.dm(ownerId)).chatId };
  }

  /** The post that a message in a chat is part of. */
  byMessage(bot: string, chatId: number, messageId: string) {
    return this.db.post.findFirst({ where: { chatId, bot, messageIds: { has: messageId } }, orderBy: { id: 'desc' } });
  }
}
