import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  body: Buffer;
  json: (status: number, value: unknown, headers?: Record<string, string>) => void;
}

/** The base of every stand-in: an HTTP server on loopback that can go away and come back on the same port. */
export abstract class FakeServer {
  private port = 0;
  private readonly server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const json: Exchange['json'] = (status, value, headers) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    };
    buffer(request)
      .then((body) => this.handle({ request, response, url: new URL(request.url ?? '/', this.url), body, json }))
      .catch((error: unknown) =>
        response.headersSent ? response.destroy() : json(500, { standInFault: String(error) }),
      );
  });

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  /** Connections are refused until the next `start`. */
  async stop(): Promise<void> {
    if (!this.server.listening) return;
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  protected abstract handle(exchange: Exchange): Promise<void> | void;
}
