import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const Execution = z.strictObject({
  user_id: z.string(),
  connected_account_id: z.string().optional(),
  version: z.string().optional(),
  arguments: z.strictObject({
    query: z.string().default(''),
    max_results: z.int().min(1).max(500).default(1),
    page_token: z.string().optional(),
    include_payload: z.boolean().optional(),
    verbose: z.boolean().default(true),
  }),
});

export interface GmailMessage {
  label: string;
  messageId: string;
  subject: string;
  text: string;
  at: Date;
}

/** Composio's Gmail tool. */
export class FakeComposio extends FakeServer {
  readonly mails: GmailMessage[] = [];
  /** The tool's own failure, which arrives inside a 200. */
  failure?: string;
  /** A larger answer is refused with a 413. */
  largestAnswer = Infinity;
  private readonly apiKey = 'made-up-composio-key-for-tests';

  get env(): Record<string, string> {
    return { COMPOSIO_BASE_URL: this.url, COMPOSIO_API_KEY: this.apiKey };
  }

  protected handle({ request, url, body, json }: Exchange): void {
    if (request.headers['x-api-key'] !== this.apiKey) return json(401, { error: { message: 'Invalid API key' } });
    if (`${request.method} ${url.pathname}` !== 'POST /api/v3/tools/execute/GMAIL_FETCH_EMAILS') return json(404, {});
    const execution = Execution.safeParse(JSON.parse(body.toString()));
    if (!execution.success) return json(400, { error: { message: execution.error.message } });
    if (this.failure) return json(200, { successful: false, error: this.failure, data: {} });

    const { query, max_results, page_token, include_payload, verbose } = execution.data.arguments;
    const found = this.mails
      .map(({ label, messageId, subject, text, at }, index) => ({
        label,
        messageId: `gmail${index}`,
        subject,
        messageText: verbose ? text : undefined,
        messageTimestamp: at.toISOString(),
        payload: include_payload ? { headers: [{ name: 'Message-Id', value: messageId }] } : undefined,
      }))
      .filter(({ label }) => !query || query === `label:${label}`)
      .toReversed();
    const from = Number(page_token ?? 0);
    const to = from + max_results;
    const data = { messages: found.slice(from, to), nextPageToken: to < found.length ? String(to) : '' };
    if (JSON.stringify(data).length > this.largestAnswer)
      return json(413, {
        error: { message: 'The tool response payload is too large.', slug: 'Upstream_PayloadTooLarge' },
      });
    json(200, { successful: true, error: null, data });
  }
}
