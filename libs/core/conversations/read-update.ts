import { createHash } from 'node:crypto';
import type { CallbackQuery, Chat, Message, Update as TelegramUpdate, User } from 'grammy/types';
import type { ChatSighting } from '#bots';
import type { Channel } from '#db';
import { findSecret, redactSecrets } from '#secrets';
import type { Update } from './messages.js';

export interface BotAccount {
  channel: Channel;
  id: number;
  username: string;
}

/** An update that is meant for the bot, before it has been stored. */
export interface Addressed {
  /** The same whenever Telegram serves this update. */
  key: string;
  chat: ChatSighting;
  update: Omit<Update, 'turnId' | 'bot' | 'chatId'>;
}

/** The largest photo that the model takes without scaling it down. */
const PHOTO_EDGE = 1600;
const COMMAND = /^[/／](\w{1,32})(?:@(\w+))?(?![\w/])[\s:：]*/;
const MENTION = /(?<![\w@/])@(\w+)/g;
const UNOPENED = {
  voice: 'voice message',
  audio: 'recording',
  video: 'video',
  video_note: 'video',
  document: 'file',
} as const;

/** What the update asks of this bot. Undefined for chatter, edits, other bots and service messages. */
export function readUpdate(raw: TelegramUpdate, me: BotAccount): Addressed | undefined {
  const message = raw.message ?? raw.callback_query?.message;
  if (!message || message.chat.type === 'channel') return undefined;
  const update = raw.callback_query ? readTap(raw.callback_query, me) : raw.message && readMessage(raw.message, me);
  if (!update) return undefined;

  const key = `${me.channel}:${me.id}:${raw.update_id}`;
  return { key, chat: sighting(message.chat, me), update };
}

function readTap({ id, data, from, message }: CallbackQuery, me: BotAccount): Addressed['update'] | undefined {
  if (!data || !message) return undefined;
  const where = { topic: topicOf(message), messageId: message.message_id };
  return { ...where, sentAt: Date.now(), from: person(from, me), via: 'tap', text: '', tap: { id, data } };
}

function readMessage(message: Message, me: BotAccount): Addressed['update'] | undefined {
  if (!message.from || message.is_automatic_forward || (message.from.is_bot && !message.sender_chat)) return undefined;
  const written = textOf(message).trim();
  const carried = carriedBy(message);
  if (!written && !carried.photoId && !carried.unopened) return undefined;

  const isMe = (username: string | undefined) => username?.toLowerCase() === me.username.toLowerCase();
  const mentioned = [...written.matchAll(MENTION)].map((match) => match[1] ?? '');
  const mentionsMe =
    mentioned.some(isMe) || (message.entities ?? []).some((e) => e.type === 'text_mention' && e.user.id === me.id);
  const spoken = written.replace(new RegExp(`^@${me.username}\\b[\\s,:]*|\\s+@${me.username}$`, 'gi'), '');
  // A forwarded command is somebody else's words.
  const command = message.forward_origin ? null : COMMAND.exec(spoken);
  // In a forum, every plain message looks like a reply to the topic's first.
  const parent = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const inDm = message.chat.type === 'private';

  let via: Update['via'];
  if (command) {
    if (command[2] && !isMe(command[2])) return undefined;
    via = 'command';
  } else if (inDm) via = 'dm';
  else if (mentionsMe) via = 'mention';
  else if (parent?.from?.id === me.id && !mentioned.some((name) => /bot$/i.test(name))) via = 'reply';
  else return undefined;

  const text = spoken.slice(command?.[0].length);
  // A name among its arguments chooses nobody: every other bot sees a bare command.
  const isBare = !inDm && !command?.[2] && spoken === written;
  const quoted = parent ? textOf(parent) : '';
  return {
    topic: topicOf(message),
    messageId: message.message_id,
    sentAt: message.date * 1000,
    from: senderOf(message, me),
    via,
    text: redactSecrets(text),
    redacted: findSecret(text) ?? findSecret(quoted),
    ...carried,
    command: command?.[1]
      ? { name: command[1].toLowerCase(), fingerprint: isBare ? fingerprint(message) : undefined }
      : undefined,
    repliedTo: parent && {
      messageId: parent.message_id,
      from: senderOf(parent, me),
      isBot: parent.from?.is_bot ?? false,
      isOwn: parent.from?.id === me.id,
      text: redactSecrets(quoted),
      ...carriedBy(parent),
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

/** A link that hides behind words is written out after them. */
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

function carriedBy(message: Message): Pick<Update, 'forwarded' | 'photoId' | 'album' | 'unopened'> {
  // A GIF comes with a document, but like a sticker it asks nothing.
  const unopened = Object.entries(UNOPENED).find(([field]) => field in message && !message.animation)?.[1];
  return { forwarded: message.forward_origin && true, photoId: photoOf(message), album: albumOf(message), unopened };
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

function senderOf({ from, sender_chat }: Message, me: BotAccount): Update['from'] {
  return from && !sender_chat ? person(from, me) : { id: '', name: redactSecrets(sender_chat?.title ?? 'Someone') };
}

function person(user: User, me: BotAccount): Update['from'] {
  const id = me.channel === 'playground' ? `playground:${user.id}` : String(user.id);
  return { id, name: redactSecrets(user.first_name), username: user.username };
}

function sighting(chat: Chat, { channel }: BotAccount): ChatSighting {
  const kind = chat.type === 'private' ? 'dm' : 'group';
  return { channel, externalId: String(chat.id), kind, title: redactSecrets(chat.title ?? chat.first_name ?? '') };
}
