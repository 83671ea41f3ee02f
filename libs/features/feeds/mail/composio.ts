import { z } from 'zod';
import { clip, MINUTE_MS, Refusal } from '#config';
import type { Entry } from '../reader/entry.js';
import type { Reading } from '../source.js';
import { entryOf, NEWEST_MAILS } from './letter.js';
import type { MailSettings } from './mailboxes.js';

const PAGE_SIZE = 25;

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

/** Gmail sorts by arrival and a label can be put on older mail, so each reading takes the label's newest mails again. */
export async function readGmail(mail: MailSettings, signal: AbortSignal): Promise<Reading> {
  const items: Entry[] = [];
  let token: string | undefined;
  for (let asked = 0; asked < NEWEST_MAILS; asked += PAGE_SIZE) {
    const page = await fetchPage(mail, token, signal);
    items.push(...(page?.messages ?? []).map(toEntry));
    token = page?.nextPageToken ?? undefined;
    if (!token) break;
  }
  return { items };
}

async function fetchPage(mail: MailSettings, token: string | undefined, signal: AbortSignal) {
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
        max_results: PAGE_SIZE,
        include_payload: true,
        page_token: token,
      },
    }),
  });
  if (response.status === 401) throw new Refusal('Composio refuses COMPOSIO_API_KEY.');
  if (!response.ok) throw new Refusal(`Composio answered ${response.status}.`);
  const answer = Answer.safeParse(await response.json()).data;
  if (!answer?.successful)
    throw new Refusal(`Composio failed: ${clip(answer?.error ?? 'its answer is malformed', 200)}`);
  return answer.data;
}

function toEntry({ messageId, subject, messageText, messageTimestamp, payload }: z.infer<typeof Message>): Entry {
  return entryOf({
    messageId: payload?.headers?.find(({ name }) => name.toLowerCase() === 'message-id')?.value ?? messageId,
    subject: subject ?? undefined,
    // It is whichever part the mail has.
    [/<\/\w+>/.test(messageText ?? '') ? 'html' : 'text']: messageText ?? undefined,
    receivedAt: messageTimestamp ?? undefined,
  });
}
