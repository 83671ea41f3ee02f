import { setTimeout as sleep } from 'node:timers/promises';
import { FakeSite } from '../fake-site.js';
import { rss, scoreAsWritten } from '../feeds/scripts.js';
import { Crowd } from './crowd.js';
import { type Figure, percentile, timeEach } from './figures.js';

const FEEDS = 500;
const ITEMS = 50;
const PUBLISHED = new Date().toUTCString();
const PARAGRAPH = `<p>${'The <a href="https://news.example/">organisers</a> expect a larger crowd this year. '.repeat(6)}</p>`;

function edition(name: string, items = ITEMS): string {
  return rss(
    Array.from({ length: items }, (_, item) => ({
      title: `Story ${item} of the edition called ${name}`,
      link: `https://news.example/${name}/${item}`,
      guid: `${name}/${item}`,
      pubDate: PUBLISHED,
      description: PARAGRAPH,
    })),
  );
}

/** Whole rounds over 500 feeds of 50 items, with a member chatting all the while. The model answers at once. */
export default async function feeds(): Promise<Figure[]> {
  const [site, crowd] = await Promise.all([new FakeSite().start(), Crowd.prepare({ 'zao-stock': {} }, 1000)]);
  const { fleet } = crowd;
  const publish = (day: string) => Array.from({ length: FEEDS }, (_, n) => site.put(`/${n}`, edition(`${day}-${n}`)));
  const calls = () => fleet.model.requests.filter(({ kind }) => kind === 'structured').length;
  const isBusy = async () =>
    (await fleet.db.work.count({ where: { lane: { in: ['feeds.poll', 'feeds.sort'] }, status: { not: 'done' } } })) > 0;
  const round = async () => {
    const [startedAt, callsBefore] = [performance.now(), calls()];
    const waits: number[] = [];
    await fleet.api.post('/api/feeds/polls').expect(200);
    while (await sleep(100).then(isBusy)) waits.push(await crowd.ask());
    return { seconds: (performance.now() - startedAt) / 1000, calls: calls() - callsBefore, waits };
  };
  const timed = async (count: number, run: () => PromiseLike<unknown>) => percentile(await timeEach(count, run), 0.5);
  const check = (items: number) => {
    const path = fleet.write('feed.xml', edition('file', items));
    return timed(1, () => fleet.cli(['feeds', 'check', path, '--json']));
  };

  try {
    fleet.model.on('structured', '', scoreAsWritten);
    await fleet.up();
    const idle: number[] = [];
    for (let n = 0; n < 20; n++) idle.push(await sleep(100).then(() => crowd.ask()));
    fleet.write('rss-feeds.yaml', JSON.stringify(publish('monday')));
    const first = await round();
    const unchanged = await round();
    publish('tuesday');
    const fresh = await round();
    const scored = await fleet.db.feedItem.count({ where: { status: 'quiet' } });
    if (scored !== FEEDS * ITEMS) throw new Error(`Only ${scored} items were scored.`);

    return [
      { name: '500 feeds of 50 items, first reading', value: first.seconds, unit: 's', goal: { atMost: 20 } },
      { name: 'the same, unchanged', value: unchanged.seconds, unit: 's', goal: { atMost: 3 } },
      { name: 'model calls when unchanged', value: unchanged.calls, unit: 'calls', goal: { atMost: 0 } },
      { name: 'the same, with all 25,000 items new and scored', value: fresh.seconds, unit: 's', goal: { atMost: 20 } },
      { name: 'model calls per 100 items', value: (100 * fresh.calls) / scored, unit: 'calls', goal: { atMost: 5 } },
      { name: 'chat latency, idle, p50', value: percentile(idle, 0.5), unit: 'ms' },
      { name: 'chat latency during the first reading, p50', value: percentile(first.waits, 0.5), unit: 'ms' },
      {
        name: 'chat latency during the round of 25,000 new items, p50',
        value: percentile(fresh.waits, 0.5),
        unit: 'ms',
      },
      {
        name: 'a page of 50,000 items in the API',
        value: await timed(9, () => fleet.api.get('/api/feeds/items').expect(200)),
        unit: 'ms',
      },
      { name: 'fleet feeds check, 50 items', value: await check(ITEMS), unit: 'ms' },
      { name: 'fleet feeds check, 5,000 items', value: await check(100 * ITEMS), unit: 'ms' },
    ];
  } finally {
    await Promise.all([fleet.close(), site.stop()]);
  }
}
