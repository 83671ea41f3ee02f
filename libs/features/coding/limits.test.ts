import { bash, CODING_SERVICES, Workshop } from '#testkit';

const shop = new Workshop();
const { fleet } = shop;
const CROWD = 'for n in $(seq 170); do sleep 60 & done; wait';
const env = { DEVZ_PROCESSES: '150', DEVZ_DISK_MB: '20', DEVZ_TEST_COMMAND: `if [ -f crowd ]; then ${CROWD}; fi` };

beforeAll(() => shop.start({ env }, CODING_SERVICES), 90_000);
afterAll(() => shop.close());

test('an agent that passes a limit is stopped, and its work so far becomes a draft', async () => {
  const outcome = await shop.work(await fleet.group(), 'start a crowd', bash(`touch kept.txt; ${CROWD}`));
  expect(outcome).toMatch(/^Stopped\. It ran more than 150 processes and threads \(DEVZ_PROCESSES\)\. What was done/);
  expect(shop.repo.read('kept.txt', shop.pullFor('start a crowd').branch)).toBe('');
});

test('tests that pass a limit are said to be stopped, not to have failed', async () => {
  const group = await fleet.group();
  expect(await shop.work(group, 'test a crowd', bash('touch crowd'))).toMatch(/test run was stopped.*DEVZ_PROCESSES/);
  expect((await group.waitFor('Unfinished')).text).not.toMatch(/Tests (?:pass|FAIL)/);
});

test('a run that fills its disk pushes nothing', async () => {
  const outcome = await shop.work(await fleet.group(), 'fill it', bash('touch a; head -c 25M /dev/zero > /tmp/big'));
  expect(outcome).toMatch(/^Failed\. Its files took more than 20 MB of disk \(DEVZ_DISK_MB\)\. Nothing was pushed/);
  expect(shop.branchesFor('fill it')).toEqual([]);
});
