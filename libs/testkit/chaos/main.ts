// `npm run chaos` breaks a fleet under steady load, then audits every message. With `--soak`, it only watches it grow.
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { type Figure, isMet, report } from '../bench/figures.js';
import { audit } from './audit.js';
import { Deployment } from './deployment.js';
import { seeded } from './random.js';
import { soak } from './soak.js';
import { storm } from './storm.js';
import { Traffic } from './traffic.js';

const whole = z.coerce.number().int().positive();
const Options = z.object({
  seed: whole.default(1),
  messages: whole.default(10_000),
  /** Messages a second. */
  rate: whole.default(25),
  replicas: whole.default(1),
  /** Minutes. */
  soak: whole.optional(),
});
const flags = Object.fromEntries(Object.keys(Options.shape).map((name) => [name, { type: 'string' as const }]));
const options = Options.parse(parseArgs({ options: flags }).values);

const messages = options.soak ? options.soak * 60 * options.rate : options.messages;
const deployment = await Deployment.prepare();
let figures: Figure[];
try {
  await (options.soak ? deployment.fleet.up() : deployment.startEach(options.replicas));
  const traffic = new Traffic(deployment, seeded(options.seed));
  const [observed] = await Promise.all([
    options.soak ? soak(deployment, traffic) : storm(deployment, traffic, seeded(options.seed + 1)),
    traffic.run(messages, options.rate),
  ]);
  const drained = {
    name: 'all work came to an end',
    value: Number(await traffic.drain()),
    unit: '',
    goal: { atLeast: 1 },
  };
  figures = [...observed, drained, ...(await audit(deployment, traffic))];
} finally {
  await deployment.close();
}
console.log(report(`${messages} messages, seed ${options.seed}`, figures));
process.exitCode = figures.every(isMet) ? 0 : 1;
