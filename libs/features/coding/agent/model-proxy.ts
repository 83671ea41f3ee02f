import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { type Anthropic, APIError } from '@anthropic-ai/sdk';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import pLimit from 'p-limit';
import { z } from 'zod';
import { describeError, Refusal } from '#errors';
import { lostTooOften, MOST_LOST_ANSWERS, readFailure, type Usage } from '#models';
import type { Meter } from './meter.js';
import { AgentRequest, meteredCall } from './request.js';

const LARGEST_REQUEST = 32 * 1024 * 1024;

const Billed = z.looseObject({ input_tokens: z.number().min(0), output_tokens: z.number().min(0) });

function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { type: status < 500 ? 'invalid_request_error' : 'api_error', message };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }));
}

interface ProxySetup {
  client: Anthropic;
  meter: Meter;
  signal: AbortSignal;
  /** Called when no further call can succeed. */
  halt(reason: string): void;
}

/** The agent's only way out. It adds the API key, which the sandbox never holds, and meters every call. */
export class ModelProxy {
  readonly server = createServer((request, response) => {
    this.inTurn(() => this.handle(request, response)).catch((error: unknown) => {
      if (error instanceof Refusal) this.setup.halt(error.message);
      refuse(response, error instanceof Refusal || error instanceof z.ZodError ? 400 : 500, describeError(error));
    });
  });
  private readonly inTurn = pLimit(1);
  private lostInARow = 0;

  constructor(private readonly setup: ProxySetup) {}

  /** Resolves when every call so far has been counted. */
  async drained(): Promise<void> {
    await this.inTurn(() => undefined);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const bytes = Number(request.headers['content-length']);
    if (request.method !== 'POST' || request.url?.split('?')[0] !== '/v1/messages')
      return refuse(response, 404, 'Not found');
    if (!(bytes <= LARGEST_REQUEST)) return refuse(response, 413, 'The request is too large.');
    const body = AgentRequest.parse(await json(request));
    this.setup.signal.throwIfAborted();
    await this.setup.meter.pay(meteredCall(body), () => this.forward(request, body, response));
    response.end();
  }

  private async forward(
    { url = '', headers }: IncomingMessage,
    body: AgentRequest,
    response: ServerResponse,
  ): Promise<Usage | 'free' | undefined> {
    const { client, signal } = this.setup;
    const passedOn = { 'anthropic-version': headers['anthropic-version'], 'anthropic-beta': headers['anthropic-beta'] };
    try {
      const answer = await client.post(url, { body, headers: passedOn, signal }).asResponse();
      response.writeHead(200, { 'content-type': answer.headers.get('content-type') ?? 'application/json' });
      const usage = Billed.safeParse(await relay(answer, response, signal)).data;
      if (!usage) throw new Error('The answer ended before its usage came.');
      this.lostInARow = 0;
      return usage;
    } catch (cause) {
      const failure = readFailure(cause, body.model);
      const isLastTry = failure.maybeBilled && !signal.aborted && ++this.lostInARow >= MOST_LOST_ANSWERS;
      const { maybeBilled, alert } = isLastTry ? lostTooOften(failure) : failure;
      const status = (cause instanceof APIError && (cause.status as number | undefined)) || 502;
      // The agent mends some bad requests itself, as by shortening its conversation, and ends the run on the others.
      if (alert && status !== 400) this.setup.halt(alert);
      refuse(response, status, describeError(cause));
      return maybeBilled ? undefined : 'free';
    }
  }
}

/** Passes an answer on as it comes, and gives its usage if it came whole. */
async function relay(answer: Response, response: ServerResponse, signal: AbortSignal): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  await answer.body?.pipeTo(
    new WritableStream<Uint8Array>({
      write(chunk) {
        chunks.push(chunk);
        response.write(chunk);
      },
    }),
    { signal },
  );
  const copy = new Response(Buffer.concat(chunks));
  if (!answer.headers.get('content-type')?.includes('event-stream'))
    return ((await copy.json()) as Anthropic.Message).usage;

  let usage: object = {};
  for await (const event of Stream.fromSSEResponse<Anthropic.RawMessageStreamEvent>(copy, new AbortController())) {
    if (event.type === 'message_start') usage = event.message.usage;
    if (event.type === 'message_delta')
      usage = { ...usage, ...Object.fromEntries(Object.entries(event.usage).filter(([, count]) => count !== null)) };
    if (event.type === 'message_stop') return usage;
  }
  return undefined;
}
