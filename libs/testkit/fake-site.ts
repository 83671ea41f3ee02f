import { hash } from 'node:crypto';
import { type Exchange, FakeServer } from './fake-server.js';

/** A web server for feeds and calendars, which honours conditional requests. */
export class FakeSite extends FakeServer {
  readonly requests: { path: string; status: number }[] = [];
  private readonly routes = new Map<string, (exchange: Exchange) => unknown>();

  /** Serves a document, and answers with its address. */
  put(path: string, body: string | Buffer, contentType = 'application/xml'): string {
    const etag = `"${hash('sha1', body)}"`;
    return this.on(path, ({ request, response }) =>
      request.headers['if-none-match'] === etag
        ? response.writeHead(304, { etag }).end()
        : response.writeHead(200, { etag, 'content-type': contentType }).end(body),
    );
  }

  on(path: string, route: (exchange: Exchange) => unknown): string {
    this.routes.set(path, route);
    return this.url + path;
  }

  protected async handle(exchange: Exchange): Promise<void> {
    const { url, response, json } = exchange;
    await (this.routes.get(url.pathname) ?? (() => json(404, {})))(exchange);
    this.requests.push({ path: url.pathname, status: response.statusCode });
  }
}
