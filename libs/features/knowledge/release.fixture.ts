import { OWNER, person, type Stage, toolUse, until } from '#testkit';

export async function knowledge({ fleet, upstash, homeOf }: Stage): Promise<void> {
  const [group, kai] = [await homeOf('zao-stock'), person('Kai')];
  await group.ask(OWNER, '/contribute fact: The fractal meets on Mondays');
  await group.ask(kai, '/contribute project: Harbour Sessions, status: building');
  upstash.push({ body: 'The showcase is by the harbour.' });
  await until(() => upstash.list.length === 0, "the website's list to be drained", 90_000);
  await fleet.settled();
  fleet.model.next('reply', 'which day', toolUse('knowledge_search', { q: 'fractal' }), 'On Mondays.');
  await group.ask(kai, '@zao-stock which day is the fractal?');
}
