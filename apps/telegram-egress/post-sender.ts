import { Injectable } from '@nestjs/common';
import { type BotContext, Chats } from '#bots';
import type { Delivery } from '#bus';
import { Channels, type SendResult, type Share } from '#channel';
import { Outage } from '#errors';
import { type Content, renderPost, type Send, updatePost } from '#posts';

export type FinalResult = Exclude<SendResult, { status: 'retry' }>;

interface Options {
  /** For an edit: what the chat shows of the post now. */
  shown?: { messageIds: string[]; content: Content };
  share?: Share;
}

/** Hands a post to its channel, and saves its progress so that a crash never posts a part twice. */
@Injectable()
export class PostSender {
  constructor(
    private readonly channels: Channels,
    private readonly chats: Chats,
  ) {}

  /** Throws an Outage when the rest surely did not arrive, and should be tried later. */
  async send(
    send: Send,
    { bot, chat }: BotContext,
    delivery: Delivery,
    { shown, share }: Options,
  ): Promise<FinalResult> {
    const { post } = send;
    if (send.sending) {
      const reason = 'The fleet stopped while Telegram had the request.';
      return { status: 'unknown', messageIds: post.delivered ?? [], reason };
    }

    // Until an edit has arrived, a reply to the post answers its earlier version.
    const underWay = shown ? { ...post.content, onReply: shown.content.onReply } : post.content;
    const saveProgress = (delivered: string[], sending: boolean, content = underWay) =>
      delivery.checkpoint(
        { post: { ...post, delivered }, sending } satisfies Send,
        updatePost(post.id, { status: post.edit ? undefined : sending ? 'sending' : 'queued', content }),
      );
    const options = {
      replaces: shown?.messageIds,
      delivered: post.delivered,
      share,
      signal: delivery.signal,
      saveProgress,
    };
    const result = await this.channels.of(chat).send(bot, chat, renderPost(post), options);
    if (result.status !== 'retry') return result;

    if (result.newChatId) {
      await this.chats.move(chat, result.newChatId).catch(() => undefined);
      // In the new chat, the old id would point to another message.
      post.replyTo = undefined;
    }
    await saveProgress(result.messageIds, false, shown?.content);
    throw new Outage(result.reason, result.afterMs);
  }
}
