import { setTimeout as sleep } from 'node:timers/promises';
import { type FakeChat, person } from '../telegram/fake-chat.js';
import { until } from '../until.js';
import { bash, Workshop } from '../workshop.js';
import { type Figure, percentile } from './figures.js';

const TASKS = 8;
const QUESTIONS = 30;
const FILES = 200;

/** With an instant model, all of the time is ours or the Agent SDK's. */
async function timeTask(shop: Workshop, n: number): Promise<{ ack: number; pull: number }> {
  const [group, task] = [await shop.fleet.group({ bots: ['zao-devz'] }), `add page ${n}`];
  shop.script(task, bash(`echo ${n} > page-${n}.md`));
  const askedAt = performance.now();
  const ack = await shop.spawn(group, task);
  const card = await group.waitFor('[SHIPPED]');
  await shop.fleet.settled();
  return { ack: ack.at - askedAt, pull: card.at - askedAt };
}

async function medianReply(group: FakeChat): Promise<number> {
  const waits: number[] = [];
  for (let n = 0; n < QUESTIONS; n++) {
    await sleep(100);
    const askedAt = performance.now();
    waits.push((await group.ask(person(), '@zao-stock what should I bring?')).at - askedAt);
  }
  return percentile(waits, 0.5);
}

/** From a request to its pull request, with the real Agent SDK and real git, and chat beside a busy agent. */
export default async function coding(): Promise<Figure[]> {
  const shop = new Workshop();
  const pages = Array.from({ length: FILES }, (_, n) => [`docs/${n}.md`, `Page ${n}\n`.repeat(200)] as const);
  shop.repo.commit(Object.fromEntries(pages));
  try {
    await shop.start({ bots: { 'zao-stock': {} }, embedded: true, env: { LEASE_MS: undefined } });
    const first = await timeTask(shop, 0);
    const later = [];
    for (let n = 1; n <= TASKS; n++) later.push(await timeTask(shop, n));

    const chat = await shop.fleet.group({ bots: ['zao-stock'] });
    await medianReply(chat);
    const idle = await medianReply(chat);
    shop.script('keep a core busy', bash('while :; do :; done'));
    await shop.spawn(await shop.fleet.group({ bots: ['zao-devz'] }), 'keep a core busy');
    await until(() => shop.agentCalls('keep a core busy').length > 0);
    const busy = await medianReply(chat);

    const [ack, pull] = [later.map((times) => times.ack), later.map((times) => times.pull)];
    return [
      { name: 'request to acknowledgement, p50', value: percentile(ack, 0.5), unit: 'ms', goal: { atMost: 100 } },
      { name: 'request to pull request, p50', value: percentile(pull, 0.5), unit: 'ms', goal: { atMost: 5000 } },
      { name: 'the same, first after a start', value: first.pull, unit: 'ms', goal: { atMost: 5000 } },
      { name: 'chat reply with no run, p50', value: idle, unit: 'ms' },
      {
        name: 'chat reply while an agent keeps a core busy, p50',
        value: busy,
        unit: 'ms',
        goal: { atMost: Math.round(idle * 1.2) },
      },
    ];
  } finally {
    await shop.close();
  }
}
