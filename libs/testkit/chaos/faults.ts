import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '#config';
import type { Scripted } from '../anthropic/fake-anthropic.js';
import type { Fault as TelegramFault } from '../telegram/fake-telegram.js';
import type { Deployment } from './deployment.js';
import { pick, type Random } from './random.js';
import type { Traffic } from './traffic.js';

const SPELL_MS = 2000;

const MODEL_FAULTS: Record<string, Scripted> = {
  '429': { error: { status: 429, type: 'rate_limit_error', headers: { 'retry-after': '2' } } },
  '529': { error: { status: 529, type: 'overloaded_error' } },
  hang: { delayMs: 3_600_000 },
  'malformed answer': { content: [{ type: 'text', text: '{"score": ' }], stopReason: 'max_tokens' },
};

const TELEGRAM_FAULTS: Record<string, TelegramFault> = {
  '429': { code: 429, description: 'Too Many Requests: retry after 3', parameters: { retry_after: 3 } },
  '502': { code: 502, description: 'Bad Gateway' },
  'dropped connection': 'drop',
};

export type Fault = [name: string, inflict: () => unknown];

/** Each fault ends by itself. While a stand-in has a fault, half of its calls fail. */
export function faultsOf(deployment: Deployment, traffic: Traffic, random: Random): Fault[] {
  const { fleet, redis, replicas } = deployment;
  const spell: { model?: Scripted; telegram?: TelegramFault } = {};
  let calls = 0;
  const isSpoiled = () => calls++ % 2 === 0;
  for (const kind of ['pre-screen', 'reply', 'tone'] as const)
    fleet.model.on(kind, '', () => (spell.model && isSpoiled() ? spell.model : undefined));
  fleet.model.on('pre-screen', 'poison', { error: { status: 400, type: 'invalid_request_error' } });
  fleet.telegram.sabotage(() => (spell.telegram && isSpoiled() ? spell.telegram : undefined));

  const cast = (faults: typeof spell) => async () => {
    Object.assign(spell, faults);
    await sleep(SPELL_MS);
    spell.model = spell.telegram = undefined;
  };
  const kill = (name: string) => () =>
    deployment.killAndRestart(
      pick(
        replicas.filter(({ service }) => service === name),
        random,
      ),
    );
  const poison = async () => {
    traffic.send('poison', pick(deployment.groups, random));
    await fleet.db.work.create({ data: { queue: 'update', message: { not: 'an update' }, leaseUntil: new Date() } });
  };

  return [
    ...SERVICES.map((service): Fault => [`kill -9 ${service}`, kill(service)]),
    ['crash Postgres', () => deployment.crashPostgres()],
    ['kill -9 Redis', async () => process.kill(await deployment.redisInfo('process_id'), 'SIGKILL')],
    ['wipe Redis', () => redis.flushall()],
    ...Object.entries(MODEL_FAULTS).map(([name, model]): Fault => [`model ${name}`, cast({ model })]),
    ...Object.entries(TELEGRAM_FAULTS).map(([name, telegram]): Fault => [`Telegram ${name}`, cast({ telegram })]),
    ['poison message', poison],
  ];
}
