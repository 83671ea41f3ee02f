import type { InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity } from 'grammy/types';
import type { BotMessage, FakeBot, FakeChat } from './fake-chat.js';

export class BotApiError extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: object,
  ) {
    super(description);
  }
}

export const badRequest = (reason: string, parameters?: object): BotApiError =>
  new BotApiError(400, `Bad Request: ${reason}`, parameters);

export interface MessageParams {
  text?: string;
  caption?: string;
  entities?: MessageEntity[];
  caption_entities?: MessageEntity[];
  reply_markup?: InlineKeyboardMarkup;
  message_id?: number;
  message_thread_id?: number;
  reply_parameters?: { message_id: number };
  file?: BotMessage['file'];
}

/** What a message would show, if Telegram would take it. */
function contentOf(params: MessageParams, isCaption: boolean): Pick<BotMessage, 'text' | 'entities' | 'buttons'> {
  const text = (isCaption ? params.caption : params.text) ?? '';
  const entities = (isCaption ? params.caption_entities : params.entities) ?? [];
  const buttons = (params.reply_markup?.inline_keyboard.flat() ?? []) as InlineKeyboardButton.CallbackButton[];
  if (!isCaption && !text.trim()) throw badRequest('message text is empty');
  if (!text.isWellFormed()) throw badRequest('text must be encoded in UTF-8');
  if (Array.from(text).length > (isCaption ? 1024 : 4096))
    throw badRequest(`message ${isCaption ? 'caption ' : ''}is too long`);
  for (const entity of entities) {
    const { offset, length } = entity;
    const fits =
      offset >= 0 && length > 0 && offset + length <= text.length && text.slice(offset, offset + length).isWellFormed();
    if (!fits) throw badRequest(`can't parse entities: entity at offset ${offset} is out of bounds`);
    if (entity.type === 'text_link' && !/^(?:https?|tg):\/\/\S+$/i.test(entity.url))
      throw badRequest(`entity URL '${entity.url}' is invalid`);
  }
  if (buttons.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
    throw badRequest('BUTTON_DATA_INVALID');
  return { text, entities, buttons };
}

export function postMessage(bot: FakeBot, chat: FakeChat, params: MessageParams): BotMessage {
  const { message_thread_id: topic, reply_parameters, file } = params;
  if (topic && (topic === 1 || !chat.chat.is_forum)) throw badRequest('message thread not found');
  const content = contentOf(params, file !== undefined);
  const placed = { id: chat.nextMessageId(bot), topic, replyTo: reply_parameters?.message_id };
  const message = { bot, ...content, ...placed, file, versions: [content.text], at: performance.now() };
  chat.messages.push(message);
  return message;
}

export function editMessage(bot: FakeBot, chat: FakeChat, params: MessageParams, isCaption: boolean): BotMessage {
  const message = chat.messages.find(({ id, bot: author }) => id === params.message_id && author === bot);
  if (!message) throw badRequest('message to edit not found');
  if (isCaption !== (message.file !== undefined))
    throw badRequest(`there is no ${isCaption ? 'caption' : 'text'} in the message to edit`);
  const content = contentOf(params, isCaption);
  if (
    JSON.stringify(content) ===
    JSON.stringify({ text: message.text, entities: message.entities, buttons: message.buttons })
  ) {
    throw badRequest('message is not modified: specified new message content and reply markup are exactly the same');
  }
  message.versions.push(content.text);
  return Object.assign(message, content);
}

/** The wait in seconds that Telegram's flood limits would impose on one more message. */
export function floodWait(bot: FakeBot, chat: FakeChat, allChats: FakeChat[]): number {
  const now = performance.now();
  const within = (chats: FakeChat[], ms: number) =>
    chats.flatMap(({ messages }) => messages).filter((sent) => sent.bot === bot && now - sent.at < ms).length;
  if (chat.chat.type !== 'private' && within([chat], 60_000) >= 20) return 60;
  return within([chat], 1000) >= 1 || within(allChats, 1000) >= 30 ? 1 : 0;
}
