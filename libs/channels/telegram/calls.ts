import type { Api } from 'grammy';
import type { InlineKeyboardMarkup, MessageEntity } from 'grammy/types';
import type { Entity, OutgoingMessage, RichText } from '#channel';
import { splitRichText } from './split.js';

const CAPTION_LIMIT = 1024;

/** One request to Telegram. */
export interface Call {
  /** It adds a message, so making it twice would post twice. */
  creates: boolean;
  /** Returns the id of the message that now shows this part, if one does. */
  make(api: Api, chatId: number, options: { plain: boolean }): Promise<number | undefined>;
}

function keyboardOf({ buttons }: OutgoingMessage): InlineKeyboardMarkup | undefined {
  const rows = buttons.map((row) => row.map(({ label, style, data }) => ({ text: label, style, callback_data: data })));
  return rows.length > 0 ? { inline_keyboard: rows } : undefined;
}

function telegramEntity(entity: Entity): MessageEntity {
  if (entity.type !== 'mention') return entity;
  return { type: 'text_link', url: `tg://user?id=${entity.userId}`, offset: entity.offset, length: entity.length };
}

const styles = ({ entities }: RichText, plain: boolean): MessageEntity[] | undefined =>
  plain || entities.length === 0 ? undefined : entities.map(telegramEntity);

/** A preview would have Telegram fetch any address in the text, and show what nobody checked. */
const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

/** The calls that make the chat show this post. For an edit, `replaces` are the messages that show it now. */
export function callsFor(post: OutgoingMessage, replaces?: number[]): Call[] {
  const { topic, replyTo, attachment, body: whole } = post;
  const shownIds = replaces ?? [];
  const placed = (isFirst: boolean) => ({
    message_thread_id: topic || undefined,
    reply_parameters:
      isFirst && replyTo ? { message_id: Number(replyTo), allow_sending_without_reply: true } : undefined,
  });

  const fileCall = (caption: RichText | undefined, shownId: number | undefined): Call => ({
    creates: shownId === undefined,
    async make(api, chatId, { plain }) {
      const captioned = caption && {
        caption: caption.text,
        caption_entities: styles(caption, plain),
        reply_markup: keyboardOf(post),
      };
      if (shownId !== undefined || !attachment) {
        if (shownId !== undefined && captioned)
          await api.editMessageCaption(chatId, shownId, captioned).catch(ignoreUnchanged);
        return shownId;
      }
      const { InputFile } = await import('./grammy.js');
      const file = new InputFile(Buffer.from(attachment.base64, 'base64'), attachment.name);
      const options = { ...captioned, ...placed(caption !== undefined) };
      return (
        await (attachment.kind === 'photo'
          ? api.sendPhoto(chatId, file, options)
          : api.sendDocument(chatId, file, options))
      ).message_id;
    },
  });
  const isCaptioned = replaces ? shownIds.length === 1 : whole.text.length <= CAPTION_LIMIT;
  if (attachment && isCaptioned) return [fileCall(whole, shownIds[0])];

  const textIds = attachment ? shownIds.slice(0, -1) : shownIds;
  const parts = splitRichText(whole);
  const textCalls = parts.map((part, index): Call => {
    const shownId = textIds[index];
    return {
      creates: shownId === undefined,
      async make(api, chatId, { plain }) {
        const options = {
          entities: styles(part, plain),
          reply_markup: index === parts.length - 1 ? keyboardOf(post) : undefined,
          ...NO_PREVIEW,
        };
        if (shownId === undefined)
          return (await api.sendMessage(chatId, part.text, { ...options, ...placed(index === 0) })).message_id;
        await api.editMessageText(chatId, shownId, part.text, options).catch(ignoreUnchanged);
        return shownId;
      },
    };
  });
  // Parts that an edit no longer needs are emptied, because Telegram refuses to delete a message after 48 hours.
  const surplusCalls = textIds.slice(parts.length).map((shownId): Call => ({
    creates: false,
    make: (api, chatId) =>
      api.editMessageText(chatId, shownId, '…').then(
        () => shownId,
        (error: unknown) => ignoreUnchanged(error) ?? shownId,
      ),
  }));
  return [...textCalls, ...surplusCalls, ...(attachment ? [fileCall(undefined, shownIds.at(-1))] : [])];
}

function ignoreUnchanged(error: unknown): undefined {
  if (!String(error).includes('message is not modified')) throw error;
  return undefined;
}
