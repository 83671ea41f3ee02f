import { OWNER, startFleet, type TestFleet } from '../fleet.js';
import { toolUse } from '../anthropic/fake-anthropic.js';
import { person } from '../telegram/fake-chat.js';
import { runCli, timeCommand } from './commands.js';
import { type Figure, percentile, timeEach } from './figures.js';

const FEW = 100;
const MANY = 10_000;
const RUNS = 15;

const SHEETS: Record<string, [header: string, row: (n: number) => string]> = {
  'zao-stock/tasks': ['title,owner,due', (n) => `Hang poster ${n},Volunteer ${n % 90},2031-0${1 + (n % 9)}-15`],
  'zao-stock/budget': ['name,amount,kind', (n) => `Sponsor ${n},${n}.25,${n % 2 ? 'pledge' : 'commitment'}`],
  'zao-stock/contacts': ['name,role,email', (n) => `Vendor ${n},vendor,vendor${n}@example.org`],
  'wavewarz/tasks': ['title,sprint', (n) => `Fix bracket ${n},${1 + (n % 50)}`],
};

const COMMANDS: Record<string, string[]> = {
  'zao-stock': [
    '/status',
    '/tasks poster 77',
    '/add Ice; due: Oct 3',
    '/close N',
    '/task set N owner: Wren',
    '/budget',
    '/pledge Mill $5',
    '/contacts vendor 77',
    '/contact remove N',
    '/countdown',
  ],
  wavewarz: ['/status', '/sprint add Rules', '/sprint new Finals'],
};

const ms = (name: string, times: number[], atMost?: number): Figure => {
  return { name, value: percentile(times, 0.5), unit: 'ms', ...(atMost && { goal: { atMost } }) };
};

function sheet(fleet: TestFleet, table: string, size: number): string {
  const [header, row] = SHEETS[table] ?? ['', String];
  return fleet.write('sheet.csv', [header, ...Array.from({ length: size }, (_, n) => row(n))].join('\n'));
}

/** The characters of a member's first request to the model, and of the one after a look at the board. */
async function promptSizes(fleet: TestFleet, words: string): Promise<number[]> {
  fleet.model.next('reply', words, toolUse('tasks_find', {}), 'Plenty.');
  await (await fleet.group({ bots: ['zao-stock'], team: true })).ask(person(), `@zao-stock ${words}`);
  return fleet.model.about(words, 'reply').map(({ json }) => json.length);
}

function calendarOf(size: number): string {
  const events = Array.from({ length: size }, (_, n) => [
    `BEGIN:VEVENT\nUID:${n}\nSUMMARY:Event ${n}`,
    `DTSTART;TZID=America/New_York:${2018 + (n % 10)}0${1 + (n % 9)}15T190000`,
    n % 20 === 0 ? 'RRULE:FREQ=WEEKLY\nEND:VEVENT' : 'END:VEVENT',
  ]);
  return ['BEGIN:VCALENDAR', ...events.flat(), 'END:VCALENDAR'].join('\n');
}

export default async function measure(): Promise<Figure[]> {
  const setup = { triggers: { limits: { commands: { max: 10_000 } } } };
  const fleet = await startFleet({
    bots: { 'zao-stock': setup, wavewarz: setup },
    env: { SENDS_PER_BOT_SECOND: '10000' },
  });
  const figures: Figure[] = [];
  const timeCli = async (name: string, ...args: string[]) =>
    figures.push(ms(name, await timeEach(1, () => runCli(fleet, ...args))));
  try {
    for (const size of [FEW, MANY]) {
      await timeCli(`fleet import, ${size} rows`, 'import', 'zao-stock/tasks', sheet(fleet, 'zao-stock/tasks', size));
      await timeCli(`fleet export, ${size} rows`, 'export', 'zao-stock/tasks');
      const calendar = fleet.write('events.ics', calendarOf(size));
      await timeCli(`fleet calendar check, ${size} events`, 'calendar', 'check', calendar, '--from', '2027-01-01');
      const [first = 0, second = 0] = await promptSizes(fleet, `what is open, of ${size === FEW ? 'some' : 'many'}?`);
      figures.push(
        { name: `first prompt, ${size} records`, value: first, unit: 'characters', goal: { atMost: 7000 } },
        { name: `prompt after a look-up, ${size} records`, value: second, unit: 'characters' },
      );
    }
    for (const table of Object.keys(SHEETS).slice(1)) await runCli(fleet, 'import', table, sheet(fleet, table, MANY));

    for (const [bot, commands] of Object.entries(COMMANDS)) {
      const group = await fleet.group({ bots: [bot], team: true });
      if (bot === 'wavewarz') await group.ask(OWNER, '/sprint start');
      for (const command of commands)
        figures.push(await timeCommand(group, command, `${bot} ${command}, ${MANY} records`));
    }
    const page = () => fleet.api.get('/api/records/zao-stock/budget').expect(200);
    figures.push(ms(`GET records/zao-stock/budget, ${MANY} records, p50`, await timeEach(RUNS, page), 30));
    return figures;
  } finally {
    await fleet.close();
  }
}
