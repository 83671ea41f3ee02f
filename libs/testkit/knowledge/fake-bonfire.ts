import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const BONFIRE_ID = 'made-up-bonfire';

/** There is no `uuid`: the real service takes one, and then fails without a word. */
const NewEpisode = z.strictObject({
  bonfire_id: z.literal(BONFIRE_ID),
  name: z.string().min(1),
  episode_body: z.string().min(1),
  source: z.literal('text'),
  source_description: z.string().min(1),
  reference_time: z.iso.datetime(),
});
const Delve = z.strictObject({
  bonfire_id: z.literal(BONFIRE_ID),
  query: z.string().min(1),
  num_results: z.int().min(1).optional(),
});

const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

/** Bonfire, which stores a repeated episode twice, forgets nothing, and ignores how many results are asked for. */
export class FakeBonfire extends FakeServer {
  readonly apiKey = 'made-up-bonfire-key-for-tests';
  readonly episodes: z.infer<typeof NewEpisode>[] = [];
  /** What others wrote to the graph, as /delve returns it. */
  readonly foreign: { name?: string; content?: unknown; summary?: string | null }[] = [];
  /** One for each coming write: a status to refuse with, or what to do once it is stored. */
  readonly faults: (number | 'drop' | 'hang')[] = [];
  /** The status that every request gets. */
  failing?: number;
  readonly requests: { path: string; body: string }[] = [];

  get env(): Record<string, string> {
    return { BONFIRE_API_URL: this.url, BONFIRE_API_KEY: this.apiKey, BONFIRE_ID };
  }

  about(words: string): z.infer<typeof NewEpisode>[] {
    return this.episodes.filter(({ episode_body }) => episode_body.includes(words));
  }

  protected handle(exchange: Exchange): void {
    const { request, url, body, json } = exchange;
    this.requests.push({ path: url.pathname, body: body.toString() });
    if (this.failing) return json(this.failing, { detail: 'Scripted failure' });
    if (request.headers.authorization !== `Bearer ${this.apiKey}`) return json(403, { detail: 'Invalid API key' });
    if (request.method !== 'POST') return json(405, { detail: 'Method Not Allowed' });
    if (request.headers['content-type'] !== 'application/json') return json(422, { detail: 'The body is no JSON' });
    if (url.pathname === '/delve') return this.delve(exchange);
    if (url.pathname === '/knowledge_graph/episode/create') return this.create(exchange);
    json(404, { detail: 'Not Found' });
  }

  private create({ body, json, response }: Exchange): void {
    const { data, error } = NewEpisode.safeParse(JSON.parse(body.toString()));
    if (!data) return json(422, { detail: error.issues });
    const fault = this.faults.shift();
    if (typeof fault === 'number') return json(fault, { detail: 'Scripted failure' });
    this.episodes.push(data);
    if (fault === 'drop') response.destroy();
    else if (!fault) json(200, { success: true, task_id: randomUUID(), status: 'queued' });
  }

  private delve({ body, json }: Exchange): void {
    const { data, error } = Delve.safeParse(JSON.parse(body.toString()));
    if (!data) return json(422, { detail: error.issues });
    const asked = new Set(wordsOf(data.query));
    const written = this.episodes.map(({ name, episode_body: content }) => ({ name, content, summary: null }));
    const episodes = [...written, ...this.foreign].filter(({ content, summary }) =>
      wordsOf(JSON.stringify([content, summary]).replaceAll('\\n', ' ')).some((word) => asked.has(word)),
    );
    json(200, { success: true, query: data.query, num_results: episodes.length, episodes, entities: [], edges: [] });
  }
}
