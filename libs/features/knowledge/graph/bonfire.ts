import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { asJson } from '#db';
import { jsonOf, postJson } from '../post-json.js';
import { KnowledgeSettings } from '../settings.js';

/** The same timeout as Bonfire's own client. */
const DELVE_TIMEOUT_MS = 10_000;
const DELVE_RESULTS = 10;

const Found = z.object({ name: z.string().nullish(), content: z.unknown().optional(), summary: z.string().nullish() });
const Delved = z.object({ success: z.literal(true).optional(), episodes: z.array(Found).nullish() });
const Wrapped = z.object({ content: z.string() });

export interface Passage {
  name: string;
  text: string;
}

/** An episode's content is prose, an object, or an object as a JSON string. */
function proseOf(content: unknown): string {
  if (typeof content !== 'string')
    return content ? (Wrapped.safeParse(content).data?.content ?? JSON.stringify(content)) : '';
  try {
    return Wrapped.parse(JSON.parse(content)).content;
  } catch {
    return content;
  }
}

/** The client for the hosted Bonfire graph, which is optional. */
@Injectable()
export class Bonfire {
  constructor(private readonly settings: KnowledgeSettings) {}

  get isConfigured(): boolean {
    return Boolean(this.settings.values.BONFIRE_API_KEY && this.settings.values.BONFIRE_ID);
  }

  post(path: string, fields: object, timeoutMs: number): Promise<Response> {
    const { BONFIRE_API_URL: base, BONFIRE_API_KEY: token, BONFIRE_ID } = this.settings.values;
    return postJson(base + path, { bonfire_id: BONFIRE_ID, ...fields }, { token, timeoutMs });
  }

  /**
   * Returns episodes only. Bonfire's entities and edges do not name their source, so we could not filter out those that
   * came from a retracted entry.
   */
  async delve(query: string): Promise<Passage[]> {
    const response = await this.post('/delve', { query, num_results: DELVE_RESULTS }, DELVE_TIMEOUT_MS);
    const episodes = Delved.parse(asJson(await jsonOf(response))).episodes ?? [];
    return episodes
      .map(({ name, content, summary }) => ({ name: name ?? '', text: (proseOf(content) || (summary ?? '')).trim() }))
      .filter(({ text }) => text)
      .slice(0, DELVE_RESULTS);
  }
}
