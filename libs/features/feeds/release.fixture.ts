import { OWNER, rss, scoreAsWritten, type Stage } from '#testkit';

export async function feeds({ fleet, site, homeOf }: Stage): Promise<void> {
  await homeOf('wavewarz');
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  const story = (title: string) => ({ title, link: `https://news.example/${title}`, description: 'wavewarz=0.8' });
  fleet.model.on('structured', 'You sort news', scoreAsWritten);
  const url = site.put('/feed', rss([story('Old')]));
  await fleet.api.post('/api/feeds').send({ url }).expect(200);
  await fleet.settled();
  site.put('/feed', rss([story('New'), story('Old')]));
  await fleet.runJobs('feeds.tick');
  await fleet.settled();
  // Its port will be somebody else's when the fixture is opened.
  await fleet.dm('zoe').ask(OWNER, '/feeds remove 1');
}
