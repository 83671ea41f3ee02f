import { spawnSync } from 'node:child_process';
import { appendFileSync, lchownSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { person, TestFleet } from '#testkit';

let fleet;
beforeEach(async () => {
  fleet = await new TestFleet().prepare({ embedded: true });
});
afterEach(() => fleet.close());

const everything = () => ['', ...readdirSync(fleet.home, { recursive: true })].map((path) => join(fleet.home, path));

test("a command on a copy of a running fleet's home leaves the original's data and servers alone", async () => {
  await fleet.up();
  const group = await fleet.group();
  const startedAt = () => fleet.db.$queryRaw`SELECT pg_postmaster_start_time()`;
  const before = await startedAt();
  const copy = `${fleet.home}-copy`;
  spawnSync('cp', ['-a', fleet.home, copy]);
  const file = fleet.write('tasks.csv', 'title\nOnly for the copy\n');

  const imported = await fleet.cli(['import', 'zao-stock/tasks', file], { FLEET_HOME: copy });
  rmSync(copy, { recursive: true });

  expect(imported).toMatchObject({ code: 0 });
  expect((await group.ask(person(), '/status')).text).not.toContain('Only for the copy');
  expect(await startedAt()).toEqual(before);
  await fleet.leaveDatabase();
}, 180_000);

test('a damaged Redis log does not stop the start', async () => {
  await fleet.cli(['token']);
  const log = everything().find((path) => path.endsWith('.aof'));
  appendFileSync(log, Buffer.alloc(4096));
  await fleet.up();

  expect((await (await fleet.group()).ask(person(), '/help')).text).toContain('/forget');
}, 180_000);

const asRoot = process.getuid() === 0 ? describe : describe.skip;

asRoot('as root', () => {
  test("commands leave no file of root's in a user's home", async () => {
    await fleet.cli(['token']);
    for (const path of everything()) lchownSync(path, 65534, 65534);

    expect(await fleet.cli(['backup'])).toMatchObject({ code: 0, stderr: expect.stringContaining('user 65534') });
    expect(await fleet.cli(['token'])).toMatchObject({ code: 0 });
    expect(everything().filter((path) => lstatSync(path).uid !== 65534)).toEqual([]);
  }, 180_000);
});
