import { person, startFleet } from '#testkit';

const sizeOf = (requests) =>
  requests
    .flatMap(({ body }) => [body.system, body.tools, body.messages])
    .reduce((sum, part) => sum + (JSON.stringify(part)?.length ?? 0), 0);

test('a plain question costs three calls and at most 6,800 characters, of which the guards take 3,200', async () => {
  const fleet = await startFleet({ bots: { 'zao-stock': {} } });
  try {
    fleet.model.on('reply', '', 'Of course. What do you need?');
    await (await fleet.group()).ask(person('Alexandra'), '@zao-stock can you help me with something please?');
    const { requests } = fleet.model;

    expect(requests.map(({ kind }) => kind)).toEqual(['pre-screen', 'reply', 'tone']);
    expect(requests[2].json).toContain('Ellsworth');
    expect(sizeOf(requests.filter(({ kind }) => kind !== 'reply'))).toBeLessThanOrEqual(3200);
    expect(sizeOf(requests)).toBeLessThanOrEqual(6800);
  } finally {
    await fleet.close();
  }
});
