import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from '../bench/figures.js';
import { usageOf } from '../bench/usage.js';
import type { Deployment } from './deployment.js';
import type { Traffic } from './traffic.js';

const SAMPLE_MS = 5000;
const GROWTH = 1.2;

interface Gauge {
  name: string;
  unit: string;
  /** Room for the ordinary ups and downs of a small number. */
  slack: number;
  read(deployment: Deployment): number | Promise<number>;
}

const GAUGES: Gauge[] = [
  {
    name: "the fleet's memory (PSS)",
    unit: 'MiB',
    slack: 0,
    read: ({ fleet }) => usageOf(...fleet.processes.map(({ child }) => child.pid)).pssMiB,
  },
  { name: "Redis's memory", unit: 'MiB', slack: 2, read: async (on) => (await on.redisInfo('used_memory')) / 2 ** 20 },
  { name: 'Redis keys', unit: '', slack: 200, read: ({ redis }) => redis.dbsize() },
  {
    name: 'stream entries',
    unit: '',
    slack: 500,
    read: async ({ redis }) => {
      const [, streams] = await redis.scan(0, 'COUNT', 1_000_000, 'TYPE', 'stream');
      return (await Promise.all(streams.map((key) => redis.xlen(key)))).reduce((sum, length) => sum + length, 0);
    },
  },
  {
    name: 'work that is due',
    unit: '',
    slack: 100,
    read: ({ fleet }) =>
      fleet.db.work.count({ where: { status: { in: ['ready', 'leased'] }, dueAt: { lte: new Date() } } }),
  },
];

/** Bounded means that the last quarter's peak is close to the second's. The first is the warm-up. */
export async function soak(deployment: Deployment, traffic: Traffic): Promise<Figure[]> {
  const series = GAUGES.map((gauge) => ({ gauge, values: [] as number[] }));
  while (!traffic.isOver) {
    for (const { gauge, values } of series) values.push(await gauge.read(deployment));
    await sleep(SAMPLE_MS);
  }
  return series.flatMap(({ gauge: { name, unit, slack }, values }) => {
    const peak = (quarter: number) =>
      Math.max(...values.slice(((quarter - 1) * values.length) / 4, (quarter * values.length) / 4));
    return [
      { name: `${name}, second quarter`, value: peak(2), unit },
      { name: `${name}, last quarter`, value: peak(4), unit, goal: { atMost: Math.ceil(peak(2) * GROWTH + slack) } },
    ];
  });
}
