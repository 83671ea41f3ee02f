import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';

const LOOPBACK = '127.0.0.1';
const LOGIN = 'fleet:made-up/proxy-password';

/** A forward proxy that wants a password. Whatever host it is asked for, it connects to that port on loopback. */
export class FakeProxy {
  /** The `host:port` of each request and tunnel that it let through. */
  readonly asked: string[] = [];
  /** The status with which it refuses all that is new. */
  refusal?: number;
  private readonly tunnels = new Set<Duplex>();

  private readonly server = createServer((from, to) => {
    const { host, port, pathname, search } = new URL(from.url ?? '');
    const refusal = this.judge(from, host);
    if (refusal) return void to.writeHead(refusal, { 'proxy-authenticate': 'Basic' }).end();
    const target = { host: LOOPBACK, port, path: pathname + search, method: from.method, headers: from.headers };
    const onward = request(target, (answer) => answer.pipe(to.writeHead(answer.statusCode ?? 502, answer.headers)));
    to.on('close', () => onward.destroy());
    from.pipe(onward.on('error', () => to.destroy()));
  }).on('connect', (from: IncomingMessage, client: Duplex) => {
    this.tunnels.add(client.on('error', () => undefined));
    const refusal = this.judge(from, from.url ?? '');
    if (refusal) return void client.end(`HTTP/1.1 ${refusal} Refused\r\nProxy-Authenticate: Basic\r\n\r\n`);
    const port = Number(from.url?.split(':').at(-1));
    const onward = connect(port, LOOPBACK, () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, onward, client, () => onward.destroy());
  });

  get url(): string {
    return `http://${LOGIN.replace('/', '%2F')}@${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, LOOPBACK), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    for (const tunnel of this.tunnels) tunnel.destroy();
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private judge({ headers }: IncomingMessage, host: string): number | undefined {
    const refusal = headers['proxy-authorization'] === `Basic ${btoa(LOGIN)}` ? this.refusal : 407;
    if (!refusal) this.asked.push(host);
    return refusal;
  }
}
