import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process ended while the list was being read.
    return '';
  }
}

/** CPU time and proportional memory of these processes and all that they started. Linux only. */
export function usageOf(...rootPids: (number | undefined)[]): { cpuMs: number; pssMiB: number } {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const [, parent, ...rest] = procFile(`${name}/stat`)
        .replace(/^.*\) /s, '')
        .split(' ')
        .map(Number);
      const ticks = rest.slice(9, 13).reduce((sum, part) => sum + part, 0);
      return { pid: Number(name), parent, ticks };
    });
  const family = processes.filter(({ pid }) => rootPids.includes(pid));
  for (const { pid } of family) family.push(...processes.filter(({ parent }) => parent === pid));

  const pssKiB = (pid: number) => Number(/^Pss:\s+(\d+)/m.exec(procFile(`${pid}/smaps_rollup`))?.[1] ?? 0);
  return {
    cpuMs: family.reduce((sum, { ticks }) => sum + ticks * MS_PER_TICK, 0),
    pssMiB: family.reduce((sum, { pid }) => sum + pssKiB(pid), 0) / 1024,
  };
}
