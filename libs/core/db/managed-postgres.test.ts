import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { connect, Db, defineStatement } from '#db';
import { freePort, startPostgres } from '#servers';
import { makeCertificate, OWNER, PgBouncer, TestFleet } from '#testkit';

const folder = mkdtempSync(join(tmpdir(), 'managed-postgres-'));
const { ca, cert, key } = makeCertificate(folder);
const otherCa = makeCertificate(folder, 'other').ca;
const cleanups = [];
let server;

async function query(url, sql) {
  const client = await connect(url);
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function newDatabase(name) {
  await query(server.url, `CREATE DATABASE ${name}`);
  return new URL(name, server.url).href;
}

async function pooled(url, mode) {
  const pooler = new PgBouncer();
  cleanups.push(() => pooler.stop());
  return (await pooler.start(url, mode)).url;
}

async function fleetOn(DATABASE_URL) {
  const fleet = new TestFleet();
  cleanups.push(() => fleet.close());
  return fleet.prepare({ env: { DATABASE_URL } });
}

beforeAll(async () => {
  const abroad = { timezone: 'Asia/Kolkata', datestyle: 'German' };
  const settings = { ...abroad, fsync: 'off', ssl: 'on', ssl_cert_file: cert, ssl_key_file: key };
  server = await startPostgres({ folder, port: await freePort(), password: 'test', settings });
});
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).toReversed()) await cleanup();
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

test.each([
  ['session pooling', async () => pooled(await newDatabase('by_session'), 'session')],
  ['transaction pooling', async () => pooled(await newDatabase('by_transaction'), 'transaction')],
  ['TLS', async () => `${await newDatabase('by_tls')}?sslmode=require`],
])(
  'through %s, a fleet migrates, answers, backs up and restores',
  async (_, database) => {
    const fleet = await fleetOn(await database());
    await fleet.up();
    const groups = await Promise.all([1, 2, 3].map(() => fleet.group()));
    await Promise.all(groups.map((group) => group.ask(OWNER, '/help')));
    const { createdAt } = await fleet.turn('/help');
    expect(Math.abs(createdAt - Date.now())).toBeLessThan(600_000);
    await fleet.leaveDatabase();

    const backup = join(fleet.home, 'taken.fleet-backup');
    expect(await fleet.cli(['backup', backup])).toMatchObject({ code: 0, stderr: '' });
    const elsewhere = { FLEET_HOME: join(fleet.home, 'elsewhere') };
    expect((await fleet.cli(['restore', backup, '--force'], elsewhere)).stderr).toContain('A fleet is running');
    expect((await fleet.cli(['doctor'])).stdout).toContain('Postgres (external) and Redis (external) answer');
    await fleet.stop();
    expect(await fleet.cli(['restore', backup, '--force'])).toMatchObject({ code: 0, stderr: '' });

    expect(await fleet.db.turn.count({ where: { createdAt } })).toBeGreaterThan(0);
    expect(fleet.output).not.toMatch(/"level":"error"|prepared statement|SECURITY WARNING/);
  },
  120_000,
);

test("behind a pooler, times are right on server connections that the fleet's own settings never reached", async () => {
  const db = new Db(await pooled(server.url, 'transaction'));
  cleanups.push(() => db.close());
  const moment = new Date('2027-03-04T05:06:07Z');
  const read = () => db.$queryRaw`SELECT to_timestamp(${moment / 1000}) AS at, pg_sleep(0.1)::text`;
  await Promise.all([read(), read(), read()]);
  await query(
    server.url,
    `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'zao-fleet'`,
  );

  const rows = await Promise.all([1, 2, 3].map(() => db.persist(read)));
  expect(rows.map(([{ at }]) => at)).toEqual([moment, moment, moment]);
});

test('a direct connection prepares its statements', async () => {
  const db = new Db(server.url);
  cleanups.push(() => db.close());
  const sql = 'SELECT $1::jsonb, count(*)::int AS prepared FROM pg_prepared_statements';
  await db.batch(sql, 1);
  expect(await db.batch(sql, 1)).toMatchObject([{ prepared: 1 }]);
});

test('a declared statement refuses an input or a row that does not fit its schema', async () => {
  const db = new Db(server.url);
  cleanups.push(() => db.close());
  const echo = defineStatement({
    input: z.number(),
    row: z.object({ value: z.int() }),
    sql: 'SELECT $1::jsonb AS value',
  });
  expect(await db.run(echo, 2)).toEqual([{ value: 2 }]);
  await expect(db.run(echo, 'two')).rejects.toMatchObject({ issues: [{ path: [] }] });
  await expect(db.run(echo, 2.5)).rejects.toMatchObject({ issues: [{ path: ['value'] }] });
});

test.each(
  [
    ['require', '127.0.0.1'],
    ['no-verify', '127.0.0.1'],
    [`verify-ca&sslrootcert=${ca}`, 'localhost'],
    [`verify-full&sslrootcert=${ca}`, '127.0.0.1'],
  ].map((row) => [row[0].split('&')[0], ...row]),
)('sslmode=%s connects over TLS', async (_, mode, host) => {
  const url = `${server.url.replace('127.0.0.1', host)}?sslmode=${mode}`;
  expect(await query(url, 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()')).toEqual([{ ssl: true }]);
});

test('each failure to connect is named', async () => {
  const pooler = await pooled(server.url, 'transaction');
  const failures = [
    [`${server.url}?sslmode=verify-full`, 'certificate is not trusted'],
    [`${server.url}?sslmode=verify-full&sslrootcert=system`, 'certificate is not trusted'],
    [`${server.url}?sslmode=require&sslrootcert=${otherCa}`, 'certificate is not trusted'],
    [`${server.url.replace('127.0.0.1', 'localhost')}?sslmode=verify-full&sslrootcert=${ca}`, 'for another host'],
    [`${server.url}?sslmode=verify-full&sslrootcert=${folder}/absent`, 'certificate file cannot be read'],
    [`${pooler}?sslmode=require`, 'does not offer TLS'],
    [server.url.replace(':test@', ':wrong@'), 'refuses the user or the password'],
    [server.url.replace(':test@', '@'), 'refuses the user or the password'],
    [pooler.replace(':test@', ':wrong@'), 'refuses the user or the password'],
    [new URL('absent', server.url).href, 'no such database'],
    [`postgres://fleet:test@127.0.0.1:${await freePort()}/postgres`, 'does not answer'],
  ];
  for (const [url, words] of failures) await expect(connect(url)).rejects.toThrow(words);
});

test.each(['up', 'doctor', 'backup'])('fleet %s names an untrusted certificate', async (command) => {
  const fleet = await fleetOn(`${server.url}?sslmode=verify-full`);
  const { code, stdout, stderr } = await fleet.cli([command]);
  expect(code).toBe(1);
  expect(stdout + stderr).toContain("Postgres's certificate is not trusted");
});
