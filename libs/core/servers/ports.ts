import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Below the ports that outgoing connections use, so that none of them takes the port while its server restarts. */
const anyPort = () => randomInt(10_000, 32_768);

/** The preferred port if it is free, and otherwise any free one. */
export async function freePort(preferred?: number): Promise<number> {
  const port = preferred || anyPort();
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return freePort();
  }
  await once(server.close(), 'close');
  return port;
}
