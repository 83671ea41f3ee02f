import type { Db } from '#db';
import { type Portal, openPortal, SCREENS, signInLink } from '../browser.js';
import { startFleet, type TestFleet } from '../fleet.js';
import { type Figure, percentile, timeEach } from './figures.js';

const SIZES = [1000, 100_000];
const REQUESTS = 40;
const PAGE_LOADS = 3;
const LIST_GOAL = { atMost: 50 };

/** Besides each list's first page: the filters and searches that have the most to look through. */
const QUERIES = [
  'summary',
  'turns?outcome=silenced',
  'turns?outcome=too_old',
  'turns?bot=zoe&outcome=answered',
  'turns?q=parking',
  'turns?q=lantern',
  'turns?q=nowhere+to+be+found',
  'turns?q=zq',
  'turns?q=member+499',
  'turns?q=weekend&outcome=too_old',
  'turns?q=parking&bot=research',
  'turns?q=499',
  'turns?q=%40nobody',
  'posts?q=usual',
  'posts?q=lantern',
  'posts?status=unknown',
  'posts?bot=research',
  'approvals?status=pending',
  'spend?days=90',
  'playground/zao-stock/messages?room=group',
  'bots/zao-stock/personas',
];

interface Document {
  paths: Record<string, { get?: { parameters: { required: boolean }[]; responses: object } }>;
}

/** Thirty days of chat with a post for each turn, an approval for one in twenty, and the spend of six bots. */
async function fill(db: Db, from: number, to: number): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Chat" (channel, "externalId", address, kind, title, sandbox)
    VALUES ('telegram', '-1001', 'telegram:-1001', 'group', 'Crew', false), ('playground', '-1', 'playground:-1', 'group', 'Playground', true)
    ON CONFLICT DO NOTHING`;
  await db.$executeRaw`
    WITH turns AS (
      INSERT INTO "Turn" (id, bot, "chatId", topic, "userId", "userName", text, reply, outcome, trace, "createdAt")
      SELECT (time || '70008' || left(md5(n::text), 15))::uuid, (ARRAY['zao-stock', 'wavewarz', 'magnetiq'])[n % 3 + 1],
        (SELECT id FROM "Chat" WHERE address = CASE WHEN n % 100 = 0 THEN 'playground:-1' ELSE 'telegram:-1001' END),
        0, (n % 500)::text, 'Member ' || n % 500,
        'Does anyone know about the ' || CASE WHEN n % 9973 = 0 THEN 'lantern' ELSE (ARRAY['parking', 'tickets', 'line-up', 'weather'])[n % 4 + 1] END
          || ' for the weekend? It is for order ' || left(md5(n::text), 8),
        'An answer of the usual length, which says what is known and whom to ask about the rest.',
        CASE n % 50 WHEN 0 THEN 'silenced' WHEN 1 THEN 'rate_limited' ELSE 'answered' END,
        (SELECT jsonb_agg(jsonb_build_object('stage', stage, 'verdict', 'passed', 'ms', 40, 'costUsd', 0.001, 'at', now()))
         FROM unnest(ARRAY['classifier', 'responder', 'guardrail', 'egress']) stage),
        now() - age
      FROM generate_series(${from + 1}::int, ${to}::int) n, LATERAL (SELECT n * interval '26 s' AS age) aged,
        LATERAL (SELECT lpad(to_hex((extract(epoch FROM now() - age) * 1000)::bigint), 12, '0') AS time) uuid_v7
      RETURNING *),
    posts AS (
      INSERT INTO "Post" (id, bot, "chatId", topic, "turnId", content, status, "messageIds", "createdAt")
      SELECT id, bot, "chatId", 0, id, jsonb_build_object('text', reply, 'markdown', true), 'sent', '{1}', "createdAt" FROM turns),
    approvals AS (
      INSERT INTO "Approval" (id, kind, bot, payload, title, body, status, "decidedBy")
      SELECT id, 'post', bot, '{}', 'A draft', reply, 'done', 'the owner' FROM turns WHERE "userId"::int % 20 = 0 RETURNING id)
    INSERT INTO "ApprovalEvent" ("approvalId", event, "actorName", via) SELECT id, 'approve', 'the owner', 'tap' FROM approvals`;
  await db.$executeRaw`
    INSERT INTO "Spend" (day, bot, purpose, model, calls, cost)
    SELECT (current_date - ago)::text, name, purpose, 'a-model', 100, 200000
    FROM generate_series(0, 90) ago, "BotState", unnest(ARRAY['reply', 'tone', 'pre-screen']) purpose ON CONFLICT DO NOTHING`;
  await db.$executeRaw`VACUUM ANALYZE`;
}

/** Every route that answers with a page and needs no input, so that a new list is measured without being named here. */
async function listsOf(fleet: TestFleet): Promise<string[]> {
  const { paths } = (await fleet.api.get('/api/openapi.json').expect(200)).body as Document;
  return Object.entries(paths)
    .filter(
      ([, { get }]) =>
        get?.parameters.every(({ required }) => !required) && JSON.stringify(get.responses).includes('"next"'),
    )
    .map(([path]) => path.replace('/api/', ''));
}

async function timeList(fleet: TestFleet, path: string): Promise<number> {
  const headers = { authorization: `Bearer ${fleet.env['ADMIN_TOKEN']}` };
  const read = async () => {
    const response = await fetch(`${fleet.adminUrl}/api/${path}`, { headers });
    const body = await response.text();
    if (!response.ok) throw new Error(`GET ${path} answered ${response.status}: ${body}`);
  };
  await read();
  return percentile(await timeEach(REQUESTS, read), 0.95);
}

/** From opening a sign-in link, with nothing cached, until the page shows its data. */
async function timeLoad(fleet: TestFleet, { page }: Portal, path: string, ready: string): Promise<number> {
  const times = [];
  for (let load = 0; load < PAGE_LOADS; load++) {
    const fresh = await page.context().browser()?.newPage({ viewport: SCREENS.phone });
    if (!fresh) throw new Error('The browser has closed.');
    await fresh.goto(signInLink(fleet).replace('#', `${path}#`), { waitUntil: 'commit' });
    // Watched from inside the page, because Playwright's own waiting backs off by up to half a second.
    const shownAt = `new Promise(function look(done) {
      document.querySelector('${ready}') ? done(performance.now()) : requestAnimationFrame(() => look(done));
    })`;
    times.push(await fresh.evaluate<number>(shownAt));
    await fresh.close();
  }
  return percentile(times, 0.5);
}

export default async function measure(): Promise<Figure[]> {
  const fleet = await startFleet();
  const figures: Figure[] = [];
  try {
    const paths = [...(await listsOf(fleet)), ...QUERIES];
    for (const [index, size] of SIZES.entries()) {
      await fill(fleet.db, SIZES[index - 1] ?? 0, size);
      const lists: Figure[] = [];
      for (const path of paths) {
        const name = `GET ${path}, p95, ${size} turns`;
        lists.push({ name, value: await timeList(fleet, path), unit: 'ms', goal: LIST_GOAL });
      }
      const slowest = lists.toSorted((a, b) => b.value - a.value).slice(0, 1);
      figures.push(
        ...(size === SIZES.at(-1) ? lists : slowest.map((list) => ({ ...list, name: `slowest: ${list.name}` }))),
      );
    }

    const portal = await openPortal(fleet);
    try {
      await portal.page.goto('about:blank');
      for (const [name, path, ready] of [
        ['Bots', '', '.grid .card'],
        ['Activity', '/turns', '.turn-row'],
      ] as const) {
        const value = await timeLoad(fleet, portal, path, ready);
        figures.push({
          name: `${name} page usable from a cold browser, median`,
          value,
          unit: 'ms',
          goal: { atMost: 1000 },
        });
      }
    } finally {
      await portal.close();
    }
  } finally {
    await fleet.close();
  }
  return figures;
}
