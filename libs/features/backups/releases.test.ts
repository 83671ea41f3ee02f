import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { readAnswer, readUsage } from '#providers/anthropic';
import { person, TestFleet } from '#testkit';
import { readArchive } from './archive.js';
import { backUp } from './backup.js';
import { restore } from './restore.js';

const FOLDER = join(PACKAGE_ROOT, 'libs/testkit/releases');
const fixtures = readdirSync(FOLDER).filter((name) => name.endsWith('.fleet-backup'));

/** What a restore changes on purpose. A migration that moves or rewrites a column says so here, and checks it below. */
const CHANGED = {
  Approval: ['revision'],
  BotState: ['status', 'changedAt', 'quietUntil'],
  Entry: ['wasRestored'],
  Feed: ['readAt', 'etag', 'lastModified', 'cursor'],
  Work: ['status', 'message', 'error'],
};

async function tablesIn(path) {
  const tables = {};
  for await (const { kind, table, columns, rows } of readArchive(path)) {
    if (kind !== 'rows') continue;
    const named = (row) => row.map((cell, index) => [columns[index], cell]);
    const lasting = rows.map((row) => Object.fromEntries(named(row).filter(([key]) => !CHANGED[table]?.includes(key))));
    (tables[table] ??= []).push(...lasting.filter(({ queue }) => queue !== 'lock'));
  }
  return tables;
}

/** 0.1.0 stored Anthropic's own usage and answers. Migrated, they must be what its provider makes of them today. */
function withCallsConverted(tables) {
  const convert = (value, isOld, read) => (isOld(value) ? read(value) : value);
  const ModelCall = tables.ModelCall.map((row) => ({
    ...row,
    usage: convert(JSON.parse(row.usage), (usage) => usage?.input_tokens !== undefined, readUsage),
    response: convert(JSON.parse(row.response), (response) => response?.stop_reason, readAnswer),
  }));
  return { ...tables, ModelCall };
}

/** 0.1.0 stored message ids as numbers. Migrated, they are text, and 0 for "none" is the empty text. */
function withMessageIdsAsText(tables) {
  const asText = (json) =>
    json?.replace(/"(messageId|replyTo)": (\d+)/g, (_, key, id) => `"${key}": "${id === '0' ? '' : id}"`) ?? null;
  const converted = (table, column) => tables[table].map((row) => ({ ...row, [column]: asText(row[column]) }));
  return { ...tables, Approval: converted('Approval', 'payload'), Entry: converted('Entry', 'origin') };
}

function withCallsParsed(tables) {
  const parsed = (row) => ({ ...row, usage: JSON.parse(row.usage), response: JSON.parse(row.response) });
  return { ...tables, ModelCall: tables.ModelCall.map(parsed) };
}

test('this release has its fixture', () => {
  const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
  expect(fixtures).toContain(`${version}.fleet-backup`);
});

describe.each(fixtures)('the database of %s', (name) => {
  let fleet;
  beforeEach(async () => {
    fleet = await new TestFleet().prepare({ bots: { zoe: {} }, env: { RETENTION_DAYS: '36500' } });
    // Its home's files go elsewhere: their tokens belong to another run's stand-in.
    await restore(join(FOLDER, name), fleet.env.DATABASE_URL, join(fleet.home, 'data/then'));
    // Opening it finishes the restore.
    await fleet.cli(['token']);
  });
  afterEach(() => fleet.close());

  test('keeps every value of every row, and each can be read', async () => {
    const { path } = await backUp(fleet.db, join(fleet.home, 'bots'), join(fleet.home, 'now.fleet-backup'));
    const then = withMessageIdsAsText(withCallsConverted(await tablesIn(join(FOLDER, name))));
    const now = withCallsParsed(await tablesIn(path));

    expect(Object.keys(then).length).toBeGreaterThan(30);
    for (const [table, rows] of Object.entries(then))
      expect({ [table]: now[table] }).toEqual({
        [table]: expect.arrayContaining(rows.map((row) => expect.objectContaining(row))),
      });
    for (const [table, rows] of Object.entries(now)) {
      const read = await fleet.db[table[0].toLowerCase() + table.slice(1)].findMany();
      expect([table, read.length]).toEqual([table, rows.length]);
    }
  });

  test('runs, serves every list and trace, and takes new records', async () => {
    await fleet.up();
    const { paths } = (await fleet.api.get('/api/openapi.json')).body;
    const lists = Object.keys(paths).filter((path) => paths[path].get?.parameters?.every((one) => !one.required));
    const turns = (await fleet.api.get('/api/turns?limit=200')).body.items;
    const routes = [...lists, ...turns.map(({ id }) => `/api/turns/${id}`)];
    const answers = await Promise.all(routes.map(async (route) => [route, (await fleet.api.get(route)).status]));

    expect(lists).toContain('/api/approvals');
    expect(answers.filter(([, status]) => status !== 200)).toEqual([]);
    expect(turns.map(({ outcome }) => outcome)).toEqual(
      expect.arrayContaining(['answered', 'blocked', 'silenced', 'delivery_unknown']),
    );
    expect((await fleet.api.get('/api/records/zao-stock/budget')).text).toMatch(/Ferry Co.*1,250\.50/);
    // Telegram never uses an id twice, but each run's stand-in begins with the same ones.
    fleet.telegram.bot('zoe').lastUpdateId = 1_000_000;
    const newcomer = person('Newcomer', 777);
    expect((await fleet.dm('zoe', newcomer).ask(newcomer, '/help')).text).toContain('/forget');
    const added = await fleet.api.post('/api/records/zao-stock/tasks').send({ fields: { title: 'Sweep up' } });
    expect(added.body).toMatchObject({ id: 2 });
  }, 120_000);
});
