import { once } from 'node:events';
import { connect } from 'node:net';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { proxyFor } from './proxy.js';

/** A TCP connection, through the HTTPS proxy if there is one for that host. */
export async function openConnection(host: string, port: number): Promise<Duplex> {
  const path = `${host}:${port}`;
  const proxy = proxyFor(`https://${path}`);
  if (!proxy) {
    const socket = connect(port, host);
    await once(socket, 'connect');
    return socket;
  }
  const { origin, username, password } = new URL(proxy);
  const login = username && Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  const { Client } = await import('undici');
  const headers = { host: path, ...(login && { 'proxy-authorization': `Basic ${login}` }) };
  const { statusCode, socket } = await new Client(origin).connect({ path, headers });
  if (statusCode === 200) return socket;
  socket.on('error', () => undefined).destroy();
  throw new Error(`The proxy answered ${statusCode}.`);
}
