import { z } from 'zod';
import { OutOfBounds, readJson } from '#bounds';
import { Refusal } from '#errors';
import { clip } from '#text';
import { MINUTE_MS } from '#time';
import type { Entry } from '../reader/entry.js';
import type { Reading } from '../source.js';
import { entryOf, NEWEST_MAILS } from './letter.js';
import type { MailSettings } from './mailboxes.js';

const PAGE_SIZE = 25;
const TOO_LARGE = 'too large';

const Message = z.object({
  /** Gmail's own id, which differs between copies of one mail. */
  messageId: z.string(),
  subject: z.string().nullish(),
  messageText: z.string().nullish(),
  messageTimestamp: z.string().nullish(),
  payload: z.object({ headers: z.array(z.object({ name: z.string(), value: z.string() })).nullish() }).nullish(),
});

const Answer = z.object({
  successful: z.boolean(),
  error: z.string().nullish(),
  data: z.object({ messages: z.array(Message).nullish(), nextPageToken: z.string().nullish() }).nullish(),
});

interface Page {
  token?: string;
  size: number;
  /** Without the mails' bodies and headers. */
  brief?: boolean;
}

/**
 * Reads the label's newest mails every time, because Gmail sorts by arrival and an older mail may have just been
 * labelled.
 */
export async function readGmail(mail: MailSettings, signal: AbortSignal): Promise<Reading> {
  const items: Entry[] = [];
  let token: string | undefined;
  let size = PAGE_SIZE;
  for (let left = NEWEST_MAILS; left > 0;) {
    const wanted = { token, size: Math.min(size, left) };
    const whole = await fetchPage(mail, wanted, signal);
    if (whole === TOO_LARGE && wanted.size > 1) {
      size = Math.floor(wanted.size / 2);
      continue;
    }
    // A mail that is too large by itself is read without its body, so that it holds up no other.
    const page = whole === TOO_LARGE ? await fetchPage(mail, { ...wanted, brief: true }, signal) : whole;
    if (page === TOO_LARGE) throw new Refusal('Composio finds one mail too large. Take the label off the largest.');
    if (whole === TOO_LARGE) size = PAGE_SIZE;
    items.push(...(page?.messages ?? []).map(toEntry));
    left -= wanted.size;
    token = page?.nextPageToken ?? undefined;
    if (!token) break;
  }
  return { items };
}

async function fetchPage(mail: MailSettings, { token, size, brief }: Page, signal: AbortSignal) {
  const response = await fetch(`${mail.COMPOSIO_BASE_URL}/api/v3/tools/execute/GMAIL_FETCH_EMAILS`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-api-key': mail.COMPOSIO_API_KEY ?? '' },
    redirect: 'error',
    signal: AbortSignal.any([signal, AbortSignal.timeout(MINUTE_MS)]),
    body: JSON.stringify({
      user_id: mail.COMPOSIO_USER_ID,
      connected_account_id: mail.COMPOSIO_CONNECTED_ACCOUNT_ID,
      version: 'latest',
      arguments: {
        // Gmail's search spells a space in a label as a hyphen.
        query: `label:${mail.MAIL_LABEL.replaceAll(' ', '-')}`,
        max_results: size,
        include_payload: !brief,
        ...(brief && { verbose: false }),
        page_token: token,
      },
    }),
  });
  if (response.status === 401) throw new Refusal('Composio refuses COMPOSIO_API_KEY.');
  if (response.status === 413) return TOO_LARGE;
  if (!response.ok) throw new Refusal(`Composio answered ${response.status}.`);
  const json = await readJson(response).catch((error: unknown) => {
    if (error instanceof OutOfBounds) return TOO_LARGE;
    throw error;
  });
  const answer = Answer.safeParse(json).data;
  if (answer?.successful) return answer.data;
  // Composio reports a result that is too large inside a 200 response.
  if (json === TOO_LARGE || /^413\b|too ?large/i.test(answer?.error ?? '')) return TOO_LARGE;
  throw new Refusal(`Composio failed: ${clip(answer?.error ?? 'its answer is malformed', 200)}`);
}

function toEntry({ messageId, subject, messageText, messageTimestamp, payload }: z.infer<typeof Message>): Entry {
  return entryOf({
    messageId: payload?.headers?.find(({ name }) => name.toLowerCase() === 'message-id')?.value ?? messageId,
    subject: subject ?? undefined,
    // Composio gives the HTML or the plain-text part, and does not say which.
    [/<\/\w+>/.test(messageText ?? '') ? 'html' : 'text']: messageText ?? undefined,
    receivedAt: messageTimestamp ?? undefined,
  });
}
