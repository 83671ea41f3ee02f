// The commands of WaveWarZ, Magnetiq and ZOE, from a Telegram update to the answer's arrival.
import { DAY_MS } from '#time';
import { OWNER, startFleet, type TestFleet } from '../fleet.js';
import { until } from '../until.js';
import { runCli, timeCommand } from './commands.js';
import { type Figure, timeEach } from './figures.js';

const SIZES = [10, 10_000];
const MAGNETS_PER_RECORD = 1 / 100;
const WARM_UP_RUNS = 50;

const inDays = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString();

const COMMANDS: Record<string, string[]> = {
  wavewarz: [
    // It reads no record, so it shows what the path alone costs.
    '/help',
    '/battle next',
    '/battle',
    '/battle add Ada vs Bo, March N 2038 8pm',
    '/battle move 3 March N 2038',
    '/scheduled',
    '/artist queue',
    '/artist set 3 notes: take N',
  ],
  magnetiq: ['/magnet', '/magnet superfan valut', '/drops', '/activation set 16 saps: take N', '/qr 16'],
  zoe: ['/fleet', '/brief', '/records artists', '/records nobody'],
};

/** The rows from `from` up to `to`, as CSV, by table. */
function files(from: number, to: number): Record<string, string> {
  const csv = (header: string, row: (index: number) => string, share = 1) => {
    const first = Math.floor(from * share);
    const rows = Array.from({ length: Math.floor(to * share) - first }, (_, index) => row(first + index));
    return rows.length > 0 ? [header, ...rows].join('\n') : '';
  };
  const day = (days: number) => inDays(days).slice(0, 10);
  return {
    battles: csv('artists,starts', (n) => `Left ${n} vs Right ${n},${inDays(10 + n / 10)}`),
    artists: csv('name,contract', (n) => `Artist ${n},signed`),
    magnets: csv('name', (n) => `Collectors' Club ${n}`, MAGNETS_PER_RECORD),
    activations: csv(
      'magnet,name,link,starts,ends',
      (n) => `Superfan Vault,Drop ${n},https://m.test/${n},${day(n / 10 - 2)},${day(n / 10 + 5)}`,
    ),
  };
}

async function promptCharacters(fleet: TestFleet, bot: string): Promise<number> {
  const group = await fleet.group({ bots: [bot] });
  await group.ask(OWNER, `@${bot} hello`);
  return (await until(() => fleet.model.requests.findLast(({ kind }) => kind === 'reply'))).json.length;
}

export default async function measure(): Promise<Figure[]> {
  const fleet = await startFleet({
    bots: { wavewarz: {}, magnetiq: {}, zoe: {} },
    env: { SENDS_PER_BOT_SECOND: '100000' },
  });
  const figures: Figure[] = [];
  try {
    await timeEach(WARM_UP_RUNS, () => fleet.dm('wavewarz').ask(OWNER, '/help'));
    for (const [step, size] of SIZES.entries()) {
      const of = `${size.toLocaleString('en-US')} records`;
      for (const [table, csv] of Object.entries(files(SIZES[step - 1] ?? 0, size))) {
        if (!csv) continue;
        const startedAt = performance.now();
        await runCli(fleet, 'import', table, fleet.write(`${table}.csv`, csv));
        if (step > 0 && table !== 'magnets')
          figures.push({
            name: `fleet import ${table}, ${of}`,
            value: (performance.now() - startedAt) / 1000,
            unit: 's',
          });
      }
      for (const [bot, commands] of Object.entries(COMMANDS)) {
        for (const command of commands) figures.push(await timeCommand(fleet.dm(bot), command, `${command}, ${of}`));
        figures.push({
          name: `${bot}'s prompt for the owner, ${of}`,
          value: await promptCharacters(fleet, bot),
          unit: 'characters',
          goal: { atMost: 7000 },
        });
      }
    }
    return figures;
  } finally {
    await fleet.close();
  }
}
