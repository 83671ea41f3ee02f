import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from '../bench/figures.js';
import { until } from '../until.js';
import type { Deployment } from './deployment.js';
import { faultsOf } from './faults.js';
import { type Random, shuffled } from './random.js';
import { answersTo, type Traffic } from './traffic.js';

const CALM_MS = 2000;
const GIVE_UP_MS = 120_000;

/** Inflicts every fault in turn, again and again, and times each from its start until new chat is answered. */
export async function storm(deployment: Deployment, traffic: Traffic, random: Random): Promise<Figure[]> {
  const faults = faultsOf(deployment, traffic, random);
  const recoveries = new Map<string, number[]>();
  for (let round = 0; !traffic.isOver; round++) {
    for (const [name, inflict] of shuffled(faults, random)) {
      await sleep(CALM_MS);
      // The first round is always finished, so that a short run meets every fault too.
      if (traffic.isOver && round > 0) break;
      const startedAt = performance.now();
      await inflict();
      const first = traffic.sent.length;
      const isFlowing = async () => {
        if (traffic.isOver) await sleep(250).then(() => traffic.send('chat'));
        return traffic.sent.slice(first).some((sent) => sent.kind === 'chat' && answersTo(sent).length > 0);
      };
      await until(isFlowing, `replies after "${name}"`, GIVE_UP_MS);
      recoveries.set(name, [...(recoveries.get(name) ?? []), (performance.now() - startedAt) / 1000]);
    }
  }
  const died = deployment.replicas.filter(({ process }) => !process.isRunning);
  for (const { process } of died) console.error(process.stderr.slice(-2000));
  return [
    ...faults.map(([name]) => {
      const seconds = recoveries.get(name) ?? [];
      const label = `replies flow again, worst of ${seconds.length}: ${name}`;
      return { name: label, value: Math.max(...seconds), unit: 's', goal: { atMost: 20 } };
    }),
    { name: 'processes that died by themselves', value: died.length, unit: '', goal: { atMost: 0 } },
  ];
}
