import { keyOf } from '../identity.js';
import { type Entry, TEXT_LIMIT } from '../reader/entry.js';
import { fromHtml, oneLine } from '../reader/plain-text.js';

/** How many of the newest mails are read when there is no stored position. */
export const NEWEST_MAILS = 100;

interface Mail {
  messageId?: string;
  subject?: string;
  text?: string;
  html?: string;
  receivedAt?: Date | string;
}

/** Turns a mail into an item. It gets no link, because only its untrusted sender could supply one. */
export function entryOf({ messageId, subject, text, html, receivedAt = '' }: Mail): Entry {
  const title = oneLine(subject);
  const body = oneLine(text) || fromHtml(html);
  return {
    id: messageId?.replace(/[<>\s]/g, '') || keyOf(title, body),
    title,
    link: null,
    text: body.slice(0, TEXT_LIMIT),
    published: new Date(receivedAt).toJSON(),
  };
}
