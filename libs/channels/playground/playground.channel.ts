import { Module } from '@nestjs/common';
import type { Channel, ChatRef, OutgoingMessage, SendOptions, SendResult } from '#channel';
import type { BotConfig } from '#config';
import type { Chat } from '#db';
import { chatRef, PLAYGROUND } from './rooms.js';

/**
 * The portal's chat rooms. Every bot is in every room, and there are no files. The page reads posts, toasts and
 * unanswered messages from the database, so nothing has to be carried anywhere.
 */
@Module({})
export class PlaygroundChannel implements Channel {
  readonly name = PLAYGROUND;
  readonly showsStoredPosts = true;

  chatFor(reference: string): ChatRef | undefined {
    return reference.startsWith(`${PLAYGROUND}:`) ? chatRef(reference) : undefined;
  }

  /** A post is never split, so its own id serves as its message's. */
  send(_bot: BotConfig, _chat: Chat, { id }: OutgoingMessage, { replaces }: SendOptions): Promise<SendResult> {
    return Promise.resolve({ status: 'sent', messageIds: replaces ?? [id] });
  }

  readonly hasAccount = () => true;
  readonly isMember = () => Promise.resolve(true);
  readonly canReach = () => Promise.resolve(true);
  readonly sharesMessageIds = () => true;
  readonly isAnsweredWithAlbum = () => Promise.resolve(false);
  readonly photosOf = () => Promise.resolve([]);
  readonly download = () => Promise.resolve(undefined);
  readonly answerTap = () => Promise.resolve();
  readonly startTyping = () => () => undefined;
}
