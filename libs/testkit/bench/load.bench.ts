import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { Crowd } from './crowd.js';
import type { Figure } from './figures.js';
import { usageOf } from './usage.js';

const BACKLOG = { questions: 3000, groups: 1000, modelMs: 300 };
const SLOW = { questions: 1500, groups: 251, modelMs: 6000 };

function sixBots() {
  const copy = { persona: readFileSync(join(PACKAGE_ROOT, 'bots/zao-stock/persona.md'), 'utf8') };
  return { 'zao-stock': {}, wavewarz: {}, magnetiq: {}, research: {}, 'copy-one': copy, 'copy-two': copy };
}

/** Six bots working off a backlog, and what more replicas add when the model is the slow part. */
export default async function load(): Promise<Figure[]> {
  const crowd = await Crowd.prepare(sixBots(), 2000);
  const { fleet } = crowd;
  try {
    const { pid } = (await fleet.up()).child;
    await crowd.ask();
    const databaseBytes = async () => {
      const [row] = await fleet.db.$queryRaw<
        { bytes: number }[]
      >`SELECT pg_database_size(current_database())::float8 AS bytes`;
      return row?.bytes ?? 0;
    };
    const before = { ...usageOf(pid), bytes: await databaseBytes() };
    fleet.model.delayMs = BACKLOG.modelMs;
    const seconds = await crowd.burst(BACKLOG.questions, BACKLOG.groups);
    const after = { ...usageOf(pid), bytes: await databaseBytes() };

    fleet.model.delayMs = 0;
    fleet.model.on('reply', '', { content: [{ type: 'text', text: 'You said it.' }], delayMs: SLOW.modelMs });
    // 251 groups and six bots share no factor, so every question has a conversation of its own.
    const slowRate = async () => SLOW.questions / (await crowd.burst(SLOW.questions, SLOW.groups));
    const withOne = await slowRate();
    await Promise.all([fleet.up(['responder']), fleet.up(['responder'])]);
    const withThree = await slowRate();

    return [
      { name: 'six bots, sustained', value: BACKLOG.questions / seconds, unit: 'replies/s', goal: { atLeast: 90 } },
      {
        name: 'CPU per reply, servers included',
        value: (after.cpuMs - before.cpuMs) / BACKLOG.questions,
        unit: 'ms',
        goal: { atMost: 18 },
      },
      { name: 'memory after the backlog (PSS)', value: after.pssMiB, unit: 'MiB' },
      {
        name: 'database growth per reply',
        value: (after.bytes - before.bytes) / BACKLOG.questions / 1024,
        unit: 'KiB',
      },
      { name: 'a 6 s model, one responder', value: withOne, unit: 'replies/s' },
      { name: 'a 6 s model, three responders', value: withThree, unit: 'replies/s' },
    ];
  } finally {
    await fleet.close();
  }
}
