import { keyOf } from '../identity.js';
import { type Entry, TEXT_LIMIT } from '../reader/entry.js';
import { fromHtml, oneLine } from '../reader/plain-text.js';

/** How far back a reading looks when it has no position to go on from. */
export const NEWEST_MAILS = 100;

interface Letter {
  messageId?: string;
  subject?: string;
  text?: string;
  html?: string;
  receivedAt?: Date | string;
}

/** A mail has no link: no address in it has been chosen by anyone we trust. */
export function entryOf({ messageId, subject, text, html, receivedAt = '' }: Letter): Entry {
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
