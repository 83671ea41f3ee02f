import { startFleet, OWNER, type TestFleet } from '../fleet.js';
import { agentToken, connectMcp } from '../knowledge/agents.js';
import { FakeUpstash } from '../knowledge/fake-upstash.js';
import { until } from '../until.js';
import { type Figure, percentile, timeEach } from './figures.js';

const ENTRIES = 100_000;
const VOCABULARY = 30_000;
const WORDS_PER_ENTRY = 20;
const AUTHORS = 1000;
const QUEUED = 1000;
const SEARCHES = 100;
const WARM_UPS = 20;
const RUNS = 30;

const SYLLABLES = ['b', 'd', 'f', 'g', 'k', 'l', 'm', 'n', 'p', 'r', 't', 'v'].flatMap((start) =>
  ['a', 'i', 'o', 'u'].map((vowel) => start + vowel),
);

let seed = 781;
const random = () => (seed = (seed * 48_271) % (2 ** 31 - 1)) / (2 ** 31 - 1);

/** A made-up word of three or four syllables, different for each rank. */
function wordAt(rank: number): string {
  const scattered = (rank * 7919) % SYLLABLES.length ** 3;
  const places = rank % 2 === 0 ? [0, 1, 2] : [0, 1, 2, 0];
  return places
    .map((place) => SYLLABLES[Math.floor(scattered / SYLLABLES.length ** place) % SYLLABLES.length])
    .join('');
}

const WORDS = Array.from({ length: VOCABULARY + 1 }, (_, rank) => wordAt(rank));

/** By Zipf's law, as in real text: the commonest word is in three entries of four. */
const anyWord = () => WORDS[Math.floor(VOCABULARY ** random())] ?? '';
const sentence = (length = WORDS_PER_ENTRY) => Array.from({ length }, anyWord).join(' ');
const misspelt = (word: string) => `${word.slice(0, 3)}x${word.slice(4)}`;

const QUERIES: Record<string, () => string> = {
  'one word': () => sentence(1),
  'three words': () => sentence(3),
  'a question of eight words': () => `what is the ${sentence(5)}?`,
  'two words with a typo each': () => `${misspelt(anyWord())} ${misspelt(anyWord())}`,
  'the two commonest words': () => `${WORDS[1]} ${WORDS[2]}`,
};

const p95 = (name: string, times: number[], atMost?: number): Figure => {
  return { name: `${name}, p95`, value: percentile(times, 0.95), unit: 'ms', ...(atMost && { goal: { atMost } }) };
};

/** Straight into the tables, as promotion would leave them. Through the gate it would take minutes. */
async function fill({ db }: TestFleet): Promise<void> {
  await db.$executeRaw`INSERT INTO "Author" (fid) SELECT 100000 + n FROM generate_series(1, ${AUTHORS}::int) n`;
  const bodies = Array.from({ length: ENTRIES }, () => sentence());
  await db.$executeRaw`
    INSERT INTO "Entry" (ref, type, body, fingerprint, "authorId", source, status, basis, "submittedAt", "promotedAt")
    SELECT 'seeded ' || n, 'fact', body, md5(body), (SELECT max(id) FROM "Author") - n % ${AUTHORS}, 'website', 'canonical', 'review', now(), now()
    FROM unnest(${bodies}::text[]) WITH ORDINALITY AS given(body, n)`;
  await db.$executeRaw`ALTER INDEX "SearchRow_stems_idx" SET (fastupdate = on)`;
  await db.$executeRaw`
    INSERT INTO "SearchRow" SELECT id, array_to_tsvector(string_to_array(body, ' ')) FROM "Entry" WHERE status = 'canonical'`;
  await db.$executeRaw`ALTER INDEX "SearchRow_stems_idx" SET (fastupdate = off)`;
  await db.$executeRaw`
    INSERT INTO "SearchWord" SELECT word, search_stem(word), ndoc, search_typo_keys(word) FROM ts_stat('SELECT stems FROM "SearchRow"')`;
  await db.$executeRaw`VACUUM ANALYZE`;
}

async function timeDrain(fleet: TestFleet, upstash: FakeUpstash): Promise<Figure> {
  const startedAt = performance.now();
  for (let n = 0; n < QUEUED; n++) upstash.push({ fid: 1 + (n % 200), body: sentence() });
  await until(() => upstash.list.length === 0, 'the list to be drained');
  const value = (performance.now() - startedAt) / 1000;
  const stored = await fleet.db.entry.count({ where: { status: 'pending' } });
  if (stored !== QUEUED) throw new Error(`${stored} of ${QUEUED} items were stored.`);
  return {
    name: `${QUEUED} queued items drained, the wait for a poll included`,
    value,
    unit: 's',
    goal: { atMost: 5 },
  };
}

async function timeDoors(fleet: TestFleet): Promise<Figure[]> {
  const token = await agentToken(fleet, OWNER);
  const [dm, rest, mcp] = [fleet.dm('zao-stock'), fleet.gateway(token), await connectMcp(fleet, token)];
  const say = async (text: string, expected: RegExp) => {
    const reply = await dm.ask(OWNER, text);
    if (!expected.test(reply.text)) throw new Error(reply.text);
  };
  const call = async (name: string, input: Record<string, string>) => {
    const { isError, content } = await mcp.callTool({ name, arguments: input });
    if (isError) throw new Error(JSON.stringify(content));
  };
  const doors: Record<string, () => PromiseLike<unknown>> = {
    'search by Telegram (/ask, no model)': () => say(`/ask ${sentence(2)}`, /^#\d+ by/),
    'search by REST': () =>
      rest
        .get('/knowledge')
        .query({ q: sentence(2), limit: 5 })
        .expect(200),
    'search by MCP': () => call('search', { q: sentence(2) }),
    'contribute and promote by Telegram': () => say(`/contribute ${sentence()}`, /^Thanks/),
    'contribute and promote by REST': () => rest.post('/contributions').send({ body: sentence() }).expect(200),
    'contribute and promote by MCP': () => call('contribute', { body: sentence() }),
  };
  const figures: Figure[] = [];
  for (const [name, run] of Object.entries(doors)) figures.push(p95(name, await timeEach(RUNS, run)));
  await mcp.close();
  return figures;
}

export default async function measure(): Promise<Figure[]> {
  const upstash = await new FakeUpstash().start();
  const fleet = await startFleet({
    env: { ...upstash.env, ANTHROPIC_API_KEY: undefined, SENDS_PER_BOT_SECOND: '10000' },
  });
  try {
    await fill(fleet);
    const figures: Figure[] = [];
    for (const [name, query] of Object.entries(QUERIES)) {
      const search = () => fleet.api.get('/api/knowledge').query({ q: query() }).expect(200);
      await timeEach(WARM_UPS, search);
      figures.push(p95(`search of ${ENTRIES} entries, ${name}`, await timeEach(SEARCHES, search), 30));
    }
    // The drain comes last: the cards of its items are prepared in the background.
    return [...figures, ...(await timeDoors(fleet)), await timeDrain(fleet, upstash)];
  } finally {
    await Promise.all([fleet.close(), upstash.stop()]);
  }
}
