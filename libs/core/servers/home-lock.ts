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
  /** The folder that was locked. A lock file that was copied with the home does not lock the copy. */
  folderId: z.string().optional(),
});
/** The process that holds the lock. A `brief` one is a command that will end soon, so others wait for it. */
export type Holder = z.infer<typeof Holder>;

const lockPath = (folder: string) => join(folder, 'fleet.lock');

function readHolder(folder: string): Holder | undefined {
  try {
    return Holder.parse(JSON.parse(readFileSync(lockPath(folder), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Asks the holder over its socket, which closes when it dies. A process id could be reused, or belong to a zombie. */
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

/** Locks the home folder, or returns the process that holds the lock. */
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
        // Creating a hard link is atomic, so nobody can read a half-written lock file.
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
