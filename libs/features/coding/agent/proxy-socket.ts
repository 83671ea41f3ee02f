import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { openConnection } from '#fetching';

/** Serves on a Unix socket that only this account can reach, for as long as `work` takes. */
export async function withProxySocket<Result>(
  server: Server,
  work: (socket: string) => Promise<Result>,
): Promise<Result> {
  // Not in the home folder, whose path may be too long for a socket.
  const folder = await mkdtemp(join(tmpdir(), 'fleet-proxy-'));
  const socket = join(folder, 'proxy.sock');
  try {
    await once(server.listen(socket), 'listening');
    return await work(socket);
  } finally {
    server.close().closeAllConnections();
    await rm(folder, { recursive: true, force: true });
  }
}

/** An HTTPS proxy that reaches only these hosts. A host without a port means port 443. */
export function tunnelTo(hosts: string[]): Server {
  const allowed = new Set(hosts.map((host) => (host.includes(':') ? host : `${host}:443`)));
  return createServer((_, response) => response.writeHead(403).end()).on('connect', ({ url = '' }, client, head) => {
    client.on('error', () => undefined);
    if (!allowed.has(url.toLowerCase())) return void client.end('HTTP/1.1 403 Not in DEVZ_SETUP_HOSTS\r\n\r\n');
    const [host = '', port] = url.split(':');
    openConnection(host, Number(port)).then(
      (remote) => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        remote.write(head);
        pipeline(client, remote, client, () => remote.destroy());
      },
      () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'),
    );
  });
}
