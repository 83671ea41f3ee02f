import { Agent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { ApiClientOptions } from 'grammy';
import { proxyFor } from '#fetching';

const IDLE_MS = 20_000;

/** Node's `fetch` knows the proxy, but refuses the look-alike of an AbortSignal that grammY passes. */
function proxiedFetch(url: string, { signal, ...request }: RequestInit): Promise<Response> {
  const controller = new AbortController();
  if (signal?.aborted) controller.abort();
  signal?.addEventListener('abort', () => controller.abort());
  return fetch(url, { ...request, signal: controller.signal });
}

/** How grammY reaches the Bot API: with its own client, which is the faster, unless there is a proxy. */
export function telegramTransport(apiRoot: string): ApiClientOptions {
  if (proxyFor(apiRoot)) return { apiRoot, fetch: proxiedFetch as ApiClientOptions['fetch'] };
  // Idle connections are closed before the server would: a send on one that it had closed counts as unknown.
  const agent = new (apiRoot.startsWith('https:') ? HttpsAgent : Agent)({ keepAlive: true, timeout: IDLE_MS });
  return { apiRoot, baseFetchConfig: { agent } };
}
