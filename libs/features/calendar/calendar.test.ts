import { FakeServer, OWNER, person, startFleet, until } from '#testkit';
import { HOUR_MS } from '#time';
import { remindersOf } from './reminders.js';

class CalendarHost extends FakeServer {
  events = [];
  status = 200;

  handle({ response }) {
    const blocks = this.events.flatMap((lines, index) => ['BEGIN:VEVENT', `UID:${index}`, ...lines, 'END:VEVENT']);
    response.writeHead(this.status).end(['BEGIN:VCALENDAR', ...blocks, 'END:VCALENDAR'].join('\r\n'));
  }
}

let start;
const inHours = (hours) => `DTSTART:${new Date(start + hours * HOUR_MS).toISOString().replace(/[-:]|\.\d+/g, '')}`;

const host = new CalendarHost();
let fleet, group, owner;
beforeAll(async () => {
  await host.start();
  fleet = await startFleet({ env: { CALENDAR_ICS_URL: `${host.url}/private-abc123/basic.ics` } });

  owner = fleet.dm('zao-stock');
  await owner.ask(OWNER, '/help');
  await fleet.settled();
});
beforeEach(async () => {
  start = fleet.now();
  group = await fleet.group({ team: true });
  await publish();
  await fleet.db.botState.updateMany({ data: { homeChatId: null, supervised: false } });
});
afterAll(() => Promise.all([fleet.close(), host.stop()]));

async function publish(...events) {
  host.events = events;
  await fleet.runJobs('calendar.read');
}

async function posted(words) {
  await fleet.runJobs('schedule.send');
  await fleet.settled();
  return group.texts.filter((text) => text.startsWith(`Coming up: ${words}`));
}

test('a reminder waits for a group, and then goes out once, even if its title is touched up', async () => {
  const events = [
    [inHours(0.5), 'SUMMARY:Load-in <now>', 'LOCATION:Main St'],
    [inHours(0.5), 'SUMMARY:Dentist', 'CLASS:PRIVATE'],
    [inHours(-0.1), 'SUMMARY:Begun'],
  ];
  await publish(...events);
  expect((await group.ask(OWNER, '/scheduled')).text).toContain('I have no group to post in yet');

  await group.ask(OWNER, '/announce');
  await posted('');
  await publish(events[0].with(1, 'SUMMARY:Load-in <now>, at the gate'), ...events.slice(1));
  await posted('');
  await publish(...events);
  expect(await posted('')).toEqual([expect.stringMatching(/^Coming up: Load-in <now> · .* E[SD]T · Main St$/)]);
  expect((await group.ask(person(), '/events')).text).not.toContain('Dentist');
  expect(fleet.model.requests).toEqual([]);
});

test('reminders follow an event that moves or is cancelled, and a late one is dropped', async () => {
  await group.ask(OWNER, '/announce');
  await group.ask(OWNER, '/pause');
  await publish([inHours(5), 'SUMMARY:Moved'], [inHours(5), 'SUMMARY:Cancelled'], [inHours(5), 'SUMMARY:Late']);
  await posted('');
  await publish(
    [inHours(100), 'SUMMARY:Moved'],
    [inHours(5), 'SUMMARY:Cancelled', 'STATUS:CANCELLED'],
    [inHours(5), 'SUMMARY:Kept'],
  );
  await group.ask(OWNER, '/resume');

  expect(await posted('Kept')).toHaveLength(1);
  expect(group.texts.filter((text) => /^Coming up: (?:Moved|Cancelled|Late)/.test(text))).toEqual([]);
  expect((await group.ask(OWNER, '/scheduled')).text.match(/Moved/g)).toHaveLength(2);

  await fleet.advance(101 * HOUR_MS);
  expect(await posted('Moved')).toEqual([]);
});

test('a calendar that fails keeps its reminders, and the owner hears of it once, without the address', async () => {
  await group.ask(OWNER, '/announce');
  await publish([inHours(200), 'SUMMARY:Sound check']);
  host.status = 500;
  await publish();
  await publish();
  host.status = 200;
  await fleet.settled();

  expect((await group.ask(OWNER, '/scheduled')).text).toContain('Sound check');
  expect(owner.texts.filter((text) => text.includes('The server answered 500'))).toHaveLength(1);
  expect(owner.texts.join() + fleet.output).not.toContain('abc123');
});

test('a reminder that waits for approval is withdrawn with its event', async () => {
  await group.ask(OWNER, '/announce');
  await fleet.db.botState.update({ where: { name: 'zao-stock' }, data: { supervised: true } });
  await publish([inHours(0.5), 'SUMMARY:Rehearsal']);
  await fleet.runJobs('schedule.send');
  const card = await owner.waitFor('Rehearsal');
  await publish([inHours(0.5), 'SUMMARY:Rehearsal']);
  expect(await fleet.db.approval.count({ where: { status: 'pending' } })).toBe(1);

  await publish();
  await until(() => card.text.includes('Its event has changed.'), 'the card to close');
  expect(await posted('Rehearsal')).toEqual([]);
});

test('the day before is the same local time, although the clocks change', () => {
  const event = { key: 'k', start: new Date('2027-03-14T15:00Z'), allDay: false, summary: 'Setup', location: '' };
  const times = (changes) =>
    remindersOf({ ...event, ...changes }, { remind: ['1d', '1h'], all_day_at: '10:00' }, 'America/Chicago').map(
      ({ at }) => at.toISOString().slice(5, 16),
    );
  expect(times({})).toEqual(['03-13T16:00', '03-14T14:00']);
  expect(times({ allDay: true, start: new Date('2027-03-14T06:00Z') })).toEqual(['03-13T16:00', '03-14T15:00']);
});

test('fleet calendar check needs no servers, and compares all-day events by date', async () => {
  host.events = [
    ['DTSTART;VALUE=DATE:20270313', 'RRULE:FREQ=DAILY', 'SUMMARY:Fair'],
    ['DTSTART;TZID=America/Chicago:20270313T100000', 'SUMMARY:Gates'],
  ];
  const noServers = { DATABASE_URL: undefined, REDIS_URL: undefined };
  const args = ['calendar', 'check', host.url, '--from', '2027-03-13', '--to', '2027-03-14', '--json'];
  expect(JSON.parse((await fleet.cli(args, noServers)).stdout)).toEqual({
    occurrences: [
      { start: '2027-03-13T00:00:00Z', summary: 'Fair', allDay: true },
      { start: '2027-03-13T16:00:00Z', summary: 'Gates', allDay: false },
    ],
  });
});
