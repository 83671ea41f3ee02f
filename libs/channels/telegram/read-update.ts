import { createHash } from 'node:crypto';
import type { CallbackQuery, Chat, Message, Update, User } from 'grammy/types';
import {
  type ChatMovedEvent,
  type Extras,
  type IncomingMessage,
  type MessageEvent,
  type Person,
  readAddressing,
} from '#channel';
import { chatRef, TELEGRAM } from './chats.js';

export interface BotAccount {
  id: number;
  username: string;
}

/** Nothing marks an album's last item, so each waits this long for the others. */
const ALBUM_WAIT_MS = 1000;
/** The largest photo that the model takes without scaling it down. */
const PHOTO_EDGE = 1600;
const UNOPENED = {
  voice: 'voice message',
  audio: 'recording',
  video: 'video',
  video_note: 'video',
  document: 'file',
} as const;

/** Both the old group and the new supergroup announce an upgrade. */
export function readMove({ message }: Update): ChatMovedEvent | undefined {
  if (!message?.migrate_to_chat_id && !message?.migrate_from_chat_id) return undefined;
  const { chat, migrate_from_chat_id: from = chat.id, migrate_to_chat_id: to = chat.id } = message;
  return { type: 'chat_moved', chat: chatRef(from), newId: String(to) };
}

/** What the update asks of this bot. Undefined for chatter, edits, other bots and service messages. */
export function readUpdate(update: Update, me: BotAccount): MessageEvent | undefined {
  const { chat } = update.message ?? update.callback_query?.message ?? {};
  if (!chat || chat.type === 'channel') return undefined;
  const message = update.callback_query
    ? readTap(update.callback_query)
    : update.message && readMessage(update.message, me);
  if (!message) return undefined;

  const key = `${TELEGRAM}:${me.id}:${update.update_id}`;
  return { type: 'message', key, chat: chatOf(chat), message, waitMs: message.album ? ALBUM_WAIT_MS : undefined };
}

function readTap({ id, data, from, message }: CallbackQuery): IncomingMessage | undefined {
  if (!data || !message) return undefined;
  const where = { topic: topicOf(message), messageId: String(message.message_id) };
  return { ...where, sentAt: Date.now(), from: personOf(from), via: 'tap', text: '', tap: { id, data } };
}

function readMessage(message: Message, me: BotAccount): IncomingMessage | undefined {
  if (!message.from || message.is_automatic_forward || (message.from.is_bot && !message.sender_chat)) return undefined;
  const written = textOf(message).trim();
  const extras = extrasOf(message);
  if (!written && !extras.photoId && !extras.unopened) return undefined;

  // In a forum, every plain message looks like a reply to the topic's first.
  const parent = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const isOwn = parent?.from?.id === me.id;
  const addressing = readAddressing(written, {
    username: me.username,
    inDm: message.chat.type === 'private',
    pointsAtBot: message.entities?.some((entity) => entity.type === 'text_mention' && entity.user.id === me.id),
    repliesToBot: isOwn,
    forwarded: extras.forwarded,
  });
  if (!addressing) return undefined;

  const { via, text, command } = addressing;
  return {
    topic: topicOf(message),
    topicName: message.reply_to_message?.forum_topic_created?.name,
    messageId: String(message.message_id),
    sentAt: message.date * 1000,
    from: senderOf(message),
    via,
    text,
    ...extras,
    command: command && { name: command.name, fingerprint: command.isBare ? fingerprint(message) : undefined },
    repliedTo: parent && {
      messageId: String(parent.message_id),
      from: senderOf(parent),
      isBot: parent.from?.is_bot ?? false,
      isOwn,
      text: textOf(parent),
      ...extrasOf(parent),
    },
  };
}

/** Basic groups number messages differently for each bot, so there the content has to identify one. */
function fingerprint(message: Message): string {
  if (message.chat.type === 'supergroup') return String(message.message_id);
  return createHash('sha256')
    .update(`${message.from?.id}/${message.date}/${textOf(message)}`)
    .digest('base64url');
}

/** A link's address is written out after its label. */
function textOf(message: Message): string {
  const text = message.text ?? message.caption ?? richText(message.rich_message?.blocks);
  const links = (message.entities ?? message.caption_entities ?? [])
    .filter((entity) => entity.type === 'text_link')
    .filter(
      ({ url, offset, length }) => /^https?:/i.test(url) && !/^https?:/i.test(text.slice(offset, offset + length)),
    );
  return links.reduceRight(
    (all, { url, offset, length }) => `${all.slice(0, offset + length)} (${url})${all.slice(offset + length)}`,
    text,
  );
}

/** The words of a rich message, whose blocks nest to any depth. */
function richText(node: unknown, separator = '\n'): string {
  if (typeof node === 'string') return node;
  if (Array.isArray(node))
    return node
      .map((child) => richText(child, separator))
      .filter(Boolean)
      .join(separator);
  if (typeof node !== 'object' || node === null) return '';
  const { text, blocks, items, cells } = node as Record<string, unknown>;
  return richText(text, '') + richText(blocks ?? items ?? cells);
}

function extrasOf(message: Message): Extras {
  // A GIF comes with a document, but it is a reaction, like a sticker, and needs no answer.
  const unopened = Object.entries(UNOPENED).find(([field]) => field in message && !message.animation)?.[1];
  const { document } = message;
  const file = document && unopened ? { id: document.file_id, name: document.file_name ?? 'file' } : undefined;
  return {
    forwarded: message.forward_origin && true,
    photoId: photoOf(message),
    file,
    album: albumOf(message),
    unopened,
  };
}

export function albumOf({ chat, media_group_id }: Message): string | undefined {
  return media_group_id && `${chat.id}/${media_group_id}`;
}

export function photoOf({ photo }: Message): string | undefined {
  return (photo?.findLast((size) => Math.max(size.width, size.height) <= PHOTO_EDGE) ?? photo?.[0])?.file_id;
}

/** Replies in an ordinary supergroup carry a thread id too, which is no topic. */
function topicOf(message: Pick<Message, 'is_topic_message' | 'message_thread_id' | 'message_id'>): number {
  return message.is_topic_message ? (message.message_thread_id ?? 0) : 0;
}

function senderOf({ from, sender_chat }: Message): Person {
  return from && !sender_chat ? personOf(from) : { id: '', name: sender_chat?.title ?? 'Someone' };
}

const personOf = ({ id, first_name, last_name, username }: User): Person => ({
  id: String(id),
  name: first_name,
  surname: last_name,
  username,
});

const chatOf = ({ id, title, first_name }: Chat) => chatRef(id, title ?? first_name);
