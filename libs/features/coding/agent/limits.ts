import { execFile } from 'node:child_process';
import { readdir, readFile, stat, statfs } from 'node:fs/promises';
import { pause } from '#time';
import type { SandboxLimits } from '../coding-settings.js';

const MB = 2 ** 20;
const POLL_MS = 200;
/** Counting a large checkout's files is slow, so the pause after a count is this many times as long as the count. */
const REST_FACTOR = 20;
/** Disk space that a run must leave free, because Postgres and Redis may be on the same disk. */
const KEPT_FREE_MB = 512;
/** Reading a sandbox's /proc fails briefly as it starts and ends, so this many failures in a row are allowed. */
const MOST_FAILED_READS = 50;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const totalOf = (text: string, pattern: RegExp) => sum([...text.matchAll(pattern)].map(([, n]) => Number(n)));

/** Reads the sandbox's own /proc, which lists its processes and no others. */
async function usageOf(pid: number, mostProcesses: number): Promise<{ memoryMb: number; processes: number }> {
  const proc = `/proc/${pid}/root/proc`;
  if ((await stat(proc)).dev === (await stat('/proc')).dev) throw new Error('The sandbox has no root of its own yet.');
  const ids = (await readdir(proc)).filter((name) => /^\d+$/.test(name));
  // A fork bomb grows faster than its processes can be read, so report the count at once.
  if (ids.length > mostProcesses) return { memoryMb: 0, processes: ids.length };
  const usage = { memoryMb: 0, processes: 0 };
  for (const id of ids) {
    const status = await readFile(`${proc}/${id}/status`, 'latin1').catch(() => '');
    usage.memoryMb += totalOf(status, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm) / 1024;
    usage.processes += totalOf(status, /^Threads:\s+(\d+)/gm);
  }
  return usage;
}

/** du fails when a file vanishes under it, and still prints its totals. */
function sizeMb(folders: string[]): Promise<number> {
  return new Promise((resolve) => {
    execFile('nice', ['du', '-sk', '--', ...folders], (_, stdout) => resolve(totalOf(stdout, /^(\d+)\t/gm) / 1024));
  });
}

async function freeMb(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return (bavail * bsize) / MB;
}

/**
 * Enforces a sandbox's limits by measuring it from outside. Only cgroups can limit the total of many processes, and an
 * ordinary user or a container cannot create one. Each watch returns a message for the chat if a limit is exceeded.
 */
export class ResourceLimits {
  constructor(
    private readonly limits: SandboxLimits,
    private readonly folders: [string, ...string[]],
  ) {}

  /**
   * A command prefix that sets kernel limits, for usage that grows faster than we can measure it. They are looser than
   * our own, so that ours normally end the run and can give a reason. It also makes the sandbox the first thing that
   * the kernel kills when memory runs out.
   */
  get prefix(): string[] {
    const { processes, diskMb } = this.limits;
    return [
      'choom',
      '-n',
      '1000',
      '--',
      'prlimit',
      `--nproc=${2 * processes}`,
      `--fsize=${2 * diskMb * MB}`,
      '--core=0',
    ];
  }

  async watchProcesses(pid: number, signal: AbortSignal): Promise<string | undefined> {
    const { memoryMb, processes } = this.limits;
    for (let failedReads = 0; !signal.aborted; await pause(POLL_MS, signal)) {
      const usage = await usageOf(pid, processes).catch(() => undefined);
      failedReads = usage ? 0 : failedReads + 1;
      if (failedReads > MOST_FAILED_READS) return 'Its use of memory could not be measured in /proc.';
      if (!usage) continue;
      if (usage.processes > processes) return `It ran more than ${processes} processes and threads (DEVZ_PROCESSES).`;
      if (usage.memoryMb > memoryMb) return `It used more than ${memoryMb} MB of memory (DEVZ_MEMORY_MB).`;
    }
    return undefined;
  }

  /**
   * Measures once more after the signal aborts, so that a command which ends between two measurements is still checked.
   */
  async watchDisk(signal: AbortSignal): Promise<string | undefined> {
    const { diskMb } = this.limits;
    const [folder] = this.folders;
    for (;;) {
      const [isLast, startedAt, before] = [signal.aborted, Date.now(), await freeMb(folder)];
      const room = diskMb - (await sizeMb(this.folders));
      if (room < 0) return `Its files took more than ${diskMb} MB of disk (DEVZ_DISK_MB).`;
      if (isLast) return undefined;

      // Rest before measuring again, but cut the rest short if free space falls by more than the run has left.
      const recountAt = Date.now() + Math.max(1000, REST_FACTOR * (Date.now() - startedAt));
      for (let free = before; before - free <= room && Date.now() < recountAt && !signal.aborted;) {
        await pause(POLL_MS, signal);
        free = await freeMb(folder);
        if (free < KEPT_FREE_MB) return `The machine has less than ${KEPT_FREE_MB} MB of disk left.`;
      }
    }
  }
}
