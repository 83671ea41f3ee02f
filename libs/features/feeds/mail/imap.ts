import { isIPv6 } from 'node:net';
import { ImapFlow } from 'imapflow';
import PostalMime from 'postal-mime';
import type { Feed } from '#db';
import { Refusal } from '#errors';
import { proxyFor } from '#fetching';
import { MINUTE_MS } from '#time';
import type { Entry } from '../reader/entry.js';
import type { Reading } from '../source.js';
import { entryOf, NEWEST_MAILS } from './letter.js';
import type { MailSettings } from './mailboxes.js';

const TIMEOUT_MS = 20_000;
const LONGEST_SESSION_MS = 5 * MINUTE_MS;
const MOST_PER_READING = 500;
/** Only the start of a mail is fetched. Its text comes before its attachments. */
const BYTES_PER_MAIL = 256 * 1024;

/** Reads what has arrived in the label's folder since the last reading, and leaves it unread. */
export async function readImap(mail: MailSettings, feed: Feed, signal: AbortSignal): Promise<Reading | undefined> {
  const secure = mail.IMAP_SECURITY === 'tls';
  const [host, port] = [mail.IMAP_HOST ?? '', mail.IMAP_PORT ?? (secure ? 993 : 143)];
  const client = new ImapFlow({
    host,
    port,
    proxy: proxyFor(`https://${isIPv6(host) ? `[${host}]` : host}:${port}`),
    secure,
    doSTARTTLS: secure ? undefined : mail.IMAP_SECURITY === 'starttls',
    auth: { user: mail.IMAP_USER ?? '', pass: mail.IMAP_PASSWORD },
    logger: false,
    connectionTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  // The command in progress fails too, and that is the error to report.
  client.on('error', () => undefined);
  const close = () => client.close();
  const deadline = setTimeout(close, LONGEST_SESSION_MS);
  signal.addEventListener('abort', close);
  try {
    await client.connect();
    return await readFolder(client, mail.MAIL_LABEL, feed.cursor);
  } catch (error) {
    const { authenticationFailed, mailboxMissing } = error as Record<string, unknown>;
    if (authenticationFailed) throw new Refusal('The server refuses IMAP_USER and IMAP_PASSWORD.');
    throw mailboxMissing ? new Refusal('The server has no folder with the name in MAIL_LABEL.') : error;
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener('abort', close);
    close();
  }
}

async function readFolder(client: ImapFlow, folder: string, cursor: string | null): Promise<Reading | undefined> {
  const { uidValidity } = await client.mailboxOpen(folder, { readOnly: true });
  const [validity, position] = cursor?.split('/') ?? [];
  // If the server has renumbered the folder, read its newest mails again. Their Message-IDs show which are new.
  const last = validity === String(uidValidity) ? Number(position) : undefined;
  const found = await client.search({ uid: `${(last ?? 0) + 1}:*` }, { uid: true });
  if (!found) throw new Error('The server did not answer a search.');
  // An IMAP range that ends in * always includes the last mail, even if it was already read.
  const unread = found.filter((uid) => uid > (last ?? 0)).toSorted((a, b) => a - b);
  const uids = last === undefined ? unread.slice(-NEWEST_MAILS) : unread.slice(0, MOST_PER_READING);
  if (uids.length === 0) return last === undefined ? { items: [], cursor: `${uidValidity}/0` } : undefined;

  const items: Entry[] = [];
  const parts = { source: { maxLength: BYTES_PER_MAIL }, internalDate: true, envelope: true };
  for await (const { source = '', internalDate, envelope } of client.fetch(uids, parts, { uid: true })) {
    // A mail that is nested past the parser's limits must not hold up the ones after it.
    const letter = await PostalMime.parse(source).catch(() => envelope);
    items.unshift(entryOf({ ...letter, receivedAt: internalDate }));
  }
  return { items, cursor: `${uidValidity}/${uids.at(-1)}` };
}
