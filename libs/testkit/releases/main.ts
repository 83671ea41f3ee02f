// `npm run fixture` uses this release as a community would, and keeps its backup for later releases to open.
// With a path, it writes the backup there instead.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '#config';
import { FakeSite } from '../fake-site.js';
import { OWNER } from '../fleet.js';
import { FakeBonfire } from '../knowledge/fake-bonfire.js';
import { FakeOptimism } from '../knowledge/fake-optimism.js';
import { FakeUpstash } from '../knowledge/fake-upstash.js';
import { FakeNeynar } from '../neynar/fake-neynar.js';
import { Workshop } from '../workshop.js';
import { chat, portal } from './chat.js';
import { BOTS, type Stage } from './stage.js';

const EMPTY_TABLES = `
  SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'
    AND query_to_xml(format('SELECT 1 FROM %I LIMIT 1', tablename), false, true, '')::text = ''`;

const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string };
const path = process.argv[2] ?? join(PACKAGE_ROOT, 'libs/testkit/releases', `${version}.fleet-backup`);
const [shop, site, upstash] = [new Workshop(), new FakeSite(), new FakeUpstash()];
const services = [upstash, new FakeNeynar(), new FakeBonfire(), new FakeOptimism()];
const { fleet, github } = shop;

/** Each function that a `release.fixture.ts` exports uses one feature through its own interfaces, to fill its tables. */
async function featuresChapters() {
  const files = readdirSync(join(PACKAGE_ROOT, 'libs'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('/release.fixture.ts'))
    .toSorted();
  const built = files.map((file) => pathToFileURL(join(PACKAGE_ROOT, 'dist/libs', file.replace(/ts$/, 'js'))).href);
  const modules = await Promise.all(built.map((url) => import(url) as Promise<Record<string, typeof chat>>));
  return modules.flatMap((exported) => Object.values(exported));
}

const homeOf: Stage['homeOf'] = async (bot) => {
  const group = await fleet.group({ bots: [bot], team: true });
  await group.ask(OWNER, '/announce');
  return group;
};

try {
  await Promise.all([site, ...services].map((server) => server.start()));
  const env = {
    ...Object.fromEntries(services.flatMap((service) => Object.entries(service.env))),
    DEVZ_RUNNER: 'spawn-agent',
    RESEARCH_REPO: github.createRepo('zao/notes', { 'research/001-venues.md': '# Venues' }).name,
    CALENDAR_ICS_URL: site.put('/calendar.ics', 'BEGIN:VCALENDAR\r\nEND:VCALENDAR'),
  };
  await shop.start({ bots: BOTS, env, embedded: true });
  await fleet.dm('zoe').ask(OWNER, '/help');
  for (const play of [chat, portal, ...(await featuresChapters())]) {
    await play({ fleet, shop, site, upstash, homeOf });
    await fleet.settled();
  }

  rmSync(`${path}.new`, { force: true });
  const { code, stderr } = await fleet.cli(['backup', `${path}.new`]);
  assert.equal(code, 0, stderr);
  renameSync(`${path}.new`, path);
  const empty = await fleet.db.$queryRawUnsafe<{ name: string }[]>(EMPTY_TABLES);
  console.log(`Wrote ${path}\nTables that no chapter fills: ${empty.map(({ name }) => name).join(', ') || 'none'}.`);
} finally {
  await Promise.all([shop.close(), ...[site, ...services].map((server) => server.stop())]);
}
