import { Outage } from '#errors';

export type Style =
  | { type: 'bold' | 'italic' | 'strikethrough' | 'code' | 'blockquote' }
  | { type: 'pre'; language?: string }
  | { type: 'text_link'; url: string }
  /** Notifies that person. */
  | { type: 'mention'; userId: string };

/** A style over a range of the text, counted in UTF-16 code units. */
export type Entity = Style & { offset: number; length: number };

/** The styles are kept beside the text. There is no markup, so no character needs escaping. */
export interface RichText {
  text: string;
  entities: Entity[];
}

/** A post as its readers will see it. A channel may need several of its own messages to show it. */
export interface OutgoingMessage {
  /** The post's id. */
  id: string;
  body: RichText;
  /** In rows. A tap comes back with the button's `data`, which is at most 64 bytes. */
  buttons: { label: string; data: string; style?: 'success' | 'danger' | 'primary' }[][];
  attachment?: { kind: 'photo' | 'document'; name: string; base64: string };
  topic: number;
  replyTo?: string;
}

/** The member whose share of a group's sends a post uses. */
export interface Share {
  memberId: string;
  /** The post has left its conversation's queue, and waits with this member's other answers. */
  isBacklog: boolean;
}

/** The member has used their share for now. Nothing was sent. */
export class OverShare extends Outage {}

export interface SendOptions {
  /** For an edit: the messages that show the post now. */
  replaces?: string[];
  /** The parts that an earlier attempt delivered. They are skipped. */
  delivered?: string[];
  share?: Share;
  signal: AbortSignal;
  /**
   * Saves the progress, so that a crash repeats nothing. `inFlight` means that a request is about to be made which
   * would post twice if it were repeated.
   */
  saveProgress(messageIds: string[], inFlight: boolean): Promise<void>;
}

/** `messageIds` are the parts that have arrived. The status is about the rest. */
export type SendResult = { messageIds: string[] } & (
  | { status: 'sent'; reason?: undefined }
  /** It may have arrived, so it must not be sent again. */
  | { status: 'unknown'; reason: string }
  /** The platform refused it. */
  | { status: 'failed'; reason: string; cause?: 'topic_closed' | 'no_access' }
  /** It did not arrive, and can be tried again. With `newChatId`, the chat has moved there. */
  | { status: 'retry'; reason: string; afterMs?: number; newChatId?: string }
);
