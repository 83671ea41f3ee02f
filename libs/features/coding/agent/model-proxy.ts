import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { z } from 'zod';
import { describeError, Refusal } from '#errors';
import { lostTooOften, MOST_LOST_ANSWERS } from '#models';
import type { Usage } from '#prompts';
import {
  type AnthropicProvider,
  isMessagesRoute,
  meteredCall,
  readFailure,
  RelayedRequest,
  sendError,
  statusOf,
} from '#providers/anthropic';
import type { Meter } from './meter.js';

const LARGEST_REQUEST = 32 * 1024 * 1024;

interface ProxySetup {
  provider: AnthropicProvider;
  meter: Meter;
  signal: AbortSignal;
  /** Called when no further call can succeed. */
  halt(reason: string): void;
}

/** The agent's only connection to the outside. It adds the API key, which the sandbox never holds, and meters every call. */
export class ModelProxy {
  readonly server = createServer((request, response) => {
    this.oneAtATime(() => this.handle(request, response)).catch((error: unknown) => {
      if (error instanceof Refusal) this.setup.halt(error.message);
      sendError(response, error instanceof Refusal || error instanceof z.ZodError ? 400 : 500, describeError(error));
    });
  });
  private readonly oneAtATime = pLimit(1);
  private lostInARow = 0;

  constructor(private readonly setup: ProxySetup) {}

  /** Resolves when every call so far has been counted. */
  async drained(): Promise<void> {
    await this.oneAtATime(() => undefined);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const bytes = Number(request.headers['content-length']);
    if (!isMessagesRoute(request)) return sendError(response, 404, 'Not found');
    if (!(bytes <= LARGEST_REQUEST)) return sendError(response, 413, 'The request is too large.');
    const body = RelayedRequest.parse(await json(request));
    this.setup.signal.throwIfAborted();
    await this.setup.meter.pay(meteredCall(body), () => this.forward(request, body, response));
    response.end();
  }

  private async forward(
    request: IncomingMessage,
    body: RelayedRequest,
    response: ServerResponse,
  ): Promise<Usage | 'free' | undefined> {
    const { provider, signal } = this.setup;
    try {
      const usage = await provider.relay({ request, body, response, signal });
      this.lostInARow = 0;
      return usage;
    } catch (cause) {
      const failure = readFailure(cause, body.model);
      const isLastTry = failure.maybeBilled && !signal.aborted && ++this.lostInARow >= MOST_LOST_ANSWERS;
      const { maybeBilled, alert } = isLastTry ? lostTooOften(failure) : failure;
      const status = statusOf(cause);
      // A 400 is left to the agent: it either fixes the request, such as by shortening it, or ends the run itself.
      if (alert && status !== 400) this.setup.halt(alert);
      sendError(response, status, describeError(cause));
      return maybeBilled ? undefined : 'free';
    }
  }
}
