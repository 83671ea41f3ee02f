import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { folderId } from './folders.js';
import { LOOPBACK } from './ports.js';

const ANSWER_MS = 3000;

const Holder = z.object({
  pid: z.int(),
  port: z.int(),
  nonce: z.string(),
  brief: z.boolean(),
  /** A lock that came with a copy of the home holds only the original. */
  folderId: z.string().optional(),
});
/** A brief holder is a command that started the servers for itself, and is worth waiting for. */
export type Holder = z.infer<typeof Holder>;

const lockPath = (folder: string) => join(folder, 'fleet.lock');

function readHolder(folder: string): Holder | undefined {
  try {
    return Holder.parse(JSON.parse(readFileSync(lockPath(folder), 'utf8')));
  } catch {
    return undefined;
  }
}

/** A process id can be reused or linger as a zombie. A socket dies with its process, so the holder is asked on one. */
function isAlive({ pid, port, nonce }: Holder): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    const socket = connect({ port, host: LOOPBACK, timeout: ANSWER_MS });
    const answer = (alive: boolean) => {
      resolve(alive);
      socket.destroy();
    };
    socket.once('data', (data) => answer(String(data) === nonce));
    socket.once('timeout', () => answer(processExists(pid)));
    socket.once('error', () => answer(false)).once('end', () => answer(false));
  });
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function holds(holder: Holder, folder: string): Promise<boolean> {
  return (!holder.folderId || holder.folderId === folderId(folder)) && isAlive(holder);
}

/** Whether a fleet is running on the folder. It writes nothing. */
export async function isHeldByFleet(folder: string): Promise<boolean> {
  const holder = readHolder(folder);
  return holder !== undefined && !holder.brief && holds(holder, folder);
}

/** Takes the home folder, or says who has it. */
export async function lockHome(folder: string, brief: boolean): Promise<{ release(): void } | Holder> {
  const nonce = randomUUID();
  const server = createServer((socket) => socket.on('error', () => undefined).end(nonce))
    .listen(0, LOOPBACK)
    .unref();
  await once(server, 'listening');
  const draft = `${lockPath(folder)}.${process.pid}`;
  const { port } = server.address() as AddressInfo;
  writeFileSync(draft, JSON.stringify({ pid: process.pid, port, nonce, brief, folderId: folderId(folder) }));
  try {
    for (;;) {
      try {
        // A link appears whole or not at all.
        linkSync(draft, lockPath(folder));
        return { release: () => rmSync(lockPath(folder), { force: true }) };
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
      const holder = readHolder(folder);
      if (holder && (await holds(holder, folder))) {
        server.close();
        return holder;
      }
      if (readHolder(folder)?.nonce === holder?.nonce) rmSync(lockPath(folder), { force: true });
    }
  } finally {
    rmSync(draft);
  }
}
