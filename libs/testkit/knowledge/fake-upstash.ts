import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const LIST = z.literal('zg:bonfire:pending');
const MOST_KEPT = 1000;
const Command = z.union([
  z.tuple([z.literal('LRANGE'), LIST, z.literal(0), z.literal(-1)]),
  z.tuple([z.literal('LREM'), LIST, z.literal(1), z.string()]),
]);

let lastId = 0;

/** The website's list, behind Upstash's REST API. It knows only the two commands of the website's contract. */
export class FakeUpstash extends FakeServer {
  readonly token = 'made-up-upstash-token-for-tests';
  /** Newest first. */
  readonly list: string[] = [];
  isReadOnly = false;
  reads = 0;

  get env(): Record<string, string> {
    return { ZG_UPSTASH_REST_URL: this.url, ZG_UPSTASH_REST_TOKEN: this.token };
  }

  /** Adds an item as the website does, with these fields over its defaults, or else this very string. */
  push(given: object | string): string {
    const ts = Date.now();
    const item = { id: `zg-${ts}-${(++lastId).toString(36)}`, fid: 1, username: null, type: 'fact', title: null };
    const rest = { body: '', url: null, source: 'zabalgames-web', status: 'pending', ts };
    const raw = typeof given === 'string' ? given : JSON.stringify({ ...item, ...rest, ...given });
    this.list.unshift(raw);
    this.list.splice(MOST_KEPT);
    return raw;
  }

  protected handle({ request, url, body, json }: Exchange): void {
    if (request.headers.authorization !== `Bearer ${this.token}`)
      return json(401, { error: 'WRONGPASS invalid password' });
    if (request.method !== 'POST') return json(405, { error: 'Method Not Allowed' });
    const sent: unknown = JSON.parse(body.toString());
    if (url.pathname === '/pipeline' && Array.isArray(sent) && sent.length > 0)
      return json(
        200,
        sent.map((command) => this.run(command)),
      );
    const answer = url.pathname === '/' ? this.run(sent) : { error: 'ERR failed to parse command' };
    json('error' in answer ? 400 : 200, answer);
  }

  private run(sent: unknown): { result: unknown } | { error: string } {
    const command = Command.safeParse(sent).data;
    if (!command) return { error: 'ERR unknown command or wrong arguments' };
    if (command[0] === 'LRANGE') {
      this.reads++;
      return { result: this.list };
    }
    if (this.isReadOnly) return { error: "NOPERM this user has no permissions to run the 'lrem' command" };
    const index = this.list.indexOf(command[3]);
    return { result: index < 0 ? 0 : this.list.splice(index, 1).length };
  }
}
