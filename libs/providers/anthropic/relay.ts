// Passes on requests that another program wrote in Anthropic's own format, such as the coding agent's.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Anthropic, APIError } from '@anthropic-ai/sdk';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import type { Usage } from '#prompts';
import { readUsage } from './answer.js';
import type { RelayedRequest } from './relayed-request.js';

export interface Exchange {
  request: IncomingMessage;
  body: RelayedRequest;
  response: ServerResponse;
  signal: AbortSignal;
}

/** Streams the answer to `response` as it arrives, and returns its usage. Throws if the answer is incomplete. */
export async function relay(client: Anthropic, { request, body, response, signal }: Exchange): Promise<Usage> {
  const { url = '', headers } = request;
  const passedOn = { 'anthropic-version': headers['anthropic-version'], 'anthropic-beta': headers['anthropic-beta'] };
  const answer = await client.post(url, { body, headers: passedOn, signal }).asResponse();
  const contentType = answer.headers.get('content-type') ?? 'application/json';
  response.writeHead(200, { 'content-type': contentType });

  const chunks: Uint8Array[] = [];
  const write = (chunk: Uint8Array) => {
    chunks.push(chunk);
    response.write(chunk);
  };
  await answer.body?.pipeTo(new WritableStream({ write }), { signal });

  const copy = new Response(Buffer.concat(chunks));
  const isStream = contentType.includes('event-stream');
  const usage = readUsage(isStream ? await usageInStream(copy) : ((await copy.json()) as Anthropic.Message).usage);
  if (!usage) throw new Error('The answer ended before its usage came.');
  return usage;
}

async function usageInStream(stream: Response): Promise<object | undefined> {
  let usage: object = {};
  for await (const event of Stream.fromSSEResponse<Anthropic.RawMessageStreamEvent>(stream, new AbortController())) {
    if (event.type === 'message_start') usage = event.message.usage;
    if (event.type === 'message_delta')
      usage = { ...usage, ...Object.fromEntries(Object.entries(event.usage).filter(([, count]) => count !== null)) };
    if (event.type === 'message_stop') return usage;
  }
  return undefined;
}

/** The HTTP status with which to pass on what `relay` threw. */
export function statusOf(cause: unknown): number {
  return (cause instanceof APIError && (cause.status as number | undefined)) || 502;
}

/** Answers with an error in Anthropic's format, or drops the connection if the answer has begun. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { type: status < 500 ? 'invalid_request_error' : 'api_error', message };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }));
}
