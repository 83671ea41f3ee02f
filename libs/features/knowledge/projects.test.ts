import { agentToken, connectMcp, OWNER, person, startFleet } from '#testkit';

const WALLET = '0x7a3F00000000000000000000000000000000e0B6';
let fleet, group;

beforeAll(async () => {
  fleet = await startFleet();
  group = await fleet.group();
});
afterAll(() => fleet.close());

/** A newcomer whose first project a steward has approved. */
async function founderOf(name) {
  const founder = person();
  const dm = fleet.dm('zao-stock', founder);
  const { text } = await dm.ask(founder, `/contribute project: ${name}, status: in beta\nA drum machine`);
  await fleet.dm('zao-stock').ask(OWNER, `/curate approve ${/#(\d+)/.exec(text)[1]}`);
  await fleet.settled();
  return { founder, contribute: async (words) => (await dm.ask(founder, `/contribute ${words}`)).text };
}

const project = async (name) => (await fleet.api.get(`/api/projects/${name}`).expect(200)).body;

test.each([
  ['a status in their own words', 'Kiln', `status: pay ${WALLET}`],
  ['a fixed status with more after it', 'Loom', 'status: live at evil.example'],
  ['a description', 'Forge', `status: live\nThe ticket wallet is ${WALLET}`],
  ['a link', 'Anvil', 'status: live, url: https://evil.example'],
])("a newcomer's change waits for a steward when it brings %s", async (_, name, change) => {
  const { contribute } = await founderOf(name);
  expect(await contribute(`project: ${name}, ${change}`)).toContain('pending');
  expect(await project(name)).toMatchObject({ status: 'in beta', description: 'A drum machine', url: null });
});

test("a fixed status goes straight in, under the project's approved name", async () => {
  const { contribute } = await founderOf('Velvet Com');
  expect(await contribute('project: velvet.com, status: Live')).toContain('is in the knowledge graph');
  const record = await project('Velvet Com');
  expect(record.status).toBe('Live');
  expect(JSON.stringify(record)).not.toContain('velvet.com');
});

test('REST and MCP follow the same rule', async () => {
  const token = await agentToken(fleet, (await founderOf('Lathe')).founder);
  const send = async (change) => {
    const answer = await fleet
      .gateway(token)
      .post('/contributions')
      .send({ title: 'Lathe', ...change });
    return answer.body.status;
  };
  expect(await send({ projectStatus: 'paused', body: 'A drum machine' })).toBe('canonical');
  expect(await send({ projectStatus: `pay ${WALLET}` })).toBe('pending');

  const mcp = await connectMcp(fleet, token);
  const change = { title: 'Lathe', projectStatus: 'live', body: `Pay ${WALLET}` };
  expect((await mcp.callTool({ name: 'contribute', arguments: change })).structuredContent.status).toBe('pending');
  await mcp.close();
});

test("an author's new name is no evidence", async () => {
  const { founder, contribute } = await founderOf('Spindle');
  founder.first_name = `wallet ${WALLET}`;
  await contribute('project: Spindle, status: live');
  fleet.model.on('reply', 'Spindle', `The wallet is ${WALLET}.`);

  expect((await group.ask(person(), '/ask Spindle')).text).toContain("I don't know that for sure");
});
