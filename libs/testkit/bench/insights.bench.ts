import { readFileSync } from 'node:fs';
import { newId } from '#db';
import { OWNER, startFleet, type TestFleet } from '../fleet.js';
import { until } from '../until.js';
import { type Figure, percentile, timeEach } from './figures.js';

const VERBS = ['prefers', 'asks for', 'usually brings', 'looks after', 'wants reminders about'];

/** A made-up word for each number. */
const word = (number: number) => String(number).replace(/\d/g, (digit) => `${'bdfgklmnpr'[Number(digit)]}o`);

/** Of every four candidates two say the same thing, and the others something of their own. */
function candidate(index: number, chatId: number) {
  const subject = index % 4 === 1 ? index - 1 : index;
  const text = `${word(subject)} ${VERBS[subject % 5]} ${word(subject % 97)}x ${word(subject % 211)}z at the ${word(subject % 13)}v stage`;
  const tags = [`person:${word(subject)}`, 'preference'];
  const basis = subject % 3 ? ('members' as const) : ('team' as const);
  return { id: newId(), bot: 'zao-stock', chatId, userId: String(index % 500), basis, private: false, text, tags };
}

/** Linux only. */
function peakMiB({ processes: [running] }: TestFleet): number {
  const status = readFileSync(`/proc/${running?.child.pid}/status`, 'utf8');
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) / 1024;
}

async function measureWith(count: number): Promise<Figure[]> {
  const fleet = await startFleet({ bots: { 'zao-stock': { triggers: { limits: { history_turns: 0 } } } } });
  try {
    fleet.model.on('structured', '', { verdict: { confidence: 0.96 } });
    const group = await fleet.group();
    const { id: chatId } = await fleet.db.chat.findFirstOrThrow({ where: { kind: 'group' } });
    await fleet.db.candidate.createMany({
      data: Array.from({ length: count }, (_, index) => candidate(index, chatId)),
    });
    await fleet.settled();
    const p50 = async (name: string, runs: number, run: () => PromiseLike<unknown>): Promise<Figure> => ({
      name: `${count}: ${name}`,
      value: percentile(await timeEach(runs, run), 0.5),
      unit: 'ms',
    });

    const idle = peakMiB(fleet);
    const run = await p50('consolidation, with a model that answers at once', 1, async () => {
      await fleet.api.post('/api/consolidations');
      const isOver = async () => (await fleet.db.consolidation.count({ where: { status: 'waiting' } })) === 0;
      await until(isOver, 'the run', 120_000);
    });
    const file = fleet.write('insights.jsonl', '');
    return [
      { ...run, goal: { atMost: 30_000 } },
      { name: `${count}: model calls`, value: fleet.model.requests.length, unit: '', goal: { atMost: count } },
      { name: `${count}: insights`, value: await fleet.db.insight.count(), unit: '' },
      { name: `${count}: growth of peak memory`, value: peakMiB(fleet) - idle, unit: 'MiB' },
      await p50('a chat turn with 200 insights, p50', 20, () => group.ask(OWNER, '@zao-stock hello')),
      await p50('a search in the inspector, p50', 20, () => fleet.api.get('/api/insights?q=prefers+dofox').expect(200)),
      await p50('fleet export insights', 1, () => fleet.cli(['export', 'insights', file])),
      await p50('fleet import insights', 1, () => fleet.cli(['import', 'insights', file])),
      await p50('/forget', 1, () => group.ask(OWNER, '/forget yes')),
    ];
  } finally {
    await fleet.close();
  }
}

export default async function measure(): Promise<Figure[]> {
  return [...(await measureWith(1000)), ...(await measureWith(10_000))];
}
