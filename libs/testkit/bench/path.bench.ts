import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Crowd } from './crowd.js';
import { type Figure, percentile } from './figures.js';
import { usageOf } from './usage.js';

const SAMPLES = 40;
const BURST = { questions: 200, groups: 100, modelMs: 300 };

async function measure(crowd: Crowd, pid: number | undefined) {
  await crowd.ask();
  await sleep(10_000);
  const idleMiB = usageOf(pid).pssMiB;
  const waits: number[] = [];
  for (let n = 0; n < SAMPLES; n++) waits.push(await sleep(100).then(() => crowd.ask()));

  crowd.fleet.model.delayMs = BURST.modelMs;
  const before = usageOf(pid).cpuMs;
  const seconds = await crowd.burst(BURST.questions, BURST.groups);
  crowd.fleet.model.delayMs = 0;
  const cpuMs = (usageOf(pid).cpuMs - before) / BURST.questions;
  return { idleMiB, p50: percentile(waits, 0.5), p95: percentile(waits, 0.95), rate: BURST.questions / seconds, cpuMs };
}

/** One bot, from a mention to its reply, beside a bare concurrent grammY bot on the same stand-ins. */
export default async function path(): Promise<Figure[]> {
  const crowd = await Crowd.prepare({ 'zao-stock': {} }, 500);
  const { fleet } = crowd;
  try {
    const ours = await measure(crowd, (await fleet.up()).child.pid);
    const characters = fleet.model.requests.find(({ kind }) => kind === 'reply')?.json.length ?? Number.NaN;
    await fleet.stop();
    fleet.spawn(['up']);
    const restartMs = await crowd.ask();
    await fleet.stop();

    const bot = fleet.telegram.bot('zao-stock');
    bot.pending = [];
    const env = { ...fleet.env, TELEGRAM_BOT_TOKEN: bot.token };
    const child = spawn(process.execPath, [fileURLToPath(new URL('bare-bot.js', import.meta.url))], {
      env,
      stdio: 'inherit',
    });
    const bare = await measure(crowd, child.pid).finally(() => child.kill());

    return [
      { name: 'added latency, p50', value: ours.p50, unit: 'ms', goal: { atMost: 48 } },
      { name: 'added latency, p95', value: ours.p95, unit: 'ms' },
      { name: 'one-bot burst', value: ours.rate, unit: 'replies/s', goal: { atLeast: 22 } },
      { name: 'CPU per reply, servers included', value: ours.cpuMs, unit: 'ms', goal: { atMost: 40 } },
      { name: 'request to the reply model, first turn', value: characters, unit: 'characters', goal: { atMost: 7000 } },
      { name: 'idle memory, servers included (PSS)', value: ours.idleMiB, unit: 'MiB', goal: { atMost: 320 } },
      { name: 'clean restart to first reply', value: restartMs, unit: 'ms', goal: { atMost: 4000 } },
      { name: 'bare grammY: added latency, p50', value: bare.p50, unit: 'ms' },
      { name: 'bare grammY: burst, unpaced', value: bare.rate, unit: 'replies/s' },
      { name: 'bare grammY: CPU per reply', value: bare.cpuMs, unit: 'ms' },
      { name: 'bare grammY: idle memory (PSS)', value: bare.idleMiB, unit: 'MiB' },
    ];
  } finally {
    await fleet.close();
  }
}
