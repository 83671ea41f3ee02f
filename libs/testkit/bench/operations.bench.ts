import { join } from 'node:path';
import { OWNER, TestFleet } from '../fleet.js';
import { type Figure, percentile, timeEach } from './figures.js';

/** A month of a busy community's turns, and ten times that. */
const SIZES = [10_000, 100_000];

export default async function measure(): Promise<Figure[]> {
  const fleet = await new TestFleet().prepare({ embedded: true });
  const figures: Figure[] = [];
  const time = async (name: string, work: () => Promise<unknown>, goal?: Figure['goal']) => {
    figures.push({ name, value: percentile(await timeEach(1, work), 0.5), unit: 'ms', goal });
  };
  const run = async (args: string[], env = {}) => {
    const { code, stdout, stderr } = await fleet.cli(args, env);
    if (code !== 0) throw new Error(`fleet ${args[0]} failed:\n${stdout}${stderr}`);
  };
  const answer = () => fleet.dm('zao-stock').ask(OWNER, '/help');
  try {
    await time('first start, servers created, to an answer', () => fleet.up().then(answer));
    await fleet.stop();
    await time('clean restart, to an answer', () => fleet.up().then(answer), { atMost: 4000 });
    await fleet.stop('SIGKILL');
    await time('restart after kill -9, to an answer', () => fleet.up().then(answer));
    await time('fleet doctor, beside the fleet', () => run(['doctor']));

    for (const size of SIZES) {
      await fleet.db.$executeRaw`
        INSERT INTO "Turn" (id, bot, "chatId", topic, "userId", "userName", text, reply, outcome)
        SELECT gen_random_uuid(), 'zao-stock', 1, 0, n::text, 'Member', repeat(md5(n::text), 4), repeat(md5(n || 'r'), 12), 'answered'
        FROM generate_series((SELECT count(*) FROM "Turn") + 1, ${size}) AS n`;
      const file = join(fleet.home, `${size}.fleet-backup`);
      await time(`fleet backup, ${size} turns`, () => run(['backup', file]));
      const FLEET_HOME = join(fleet.home, 'data', `restored-${size}`);
      await time(`fleet restore to a new embedded home, ${size} turns`, () => run(['restore', file], { FLEET_HOME }));
    }
    return figures;
  } finally {
    await fleet.close();
  }
}
