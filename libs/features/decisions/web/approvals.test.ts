import { openPortal, person, startFleet, tablesHolding, until } from '#testkit';

let fleet, portal, page;
beforeAll(async () => {
  fleet = await startFleet({ bots: { zoe: {}, 'zao-stock': {}, wavewarz: {} } });
  fleet.dm('zoe');
  await fleet.api.put('/api/bots/wavewarz/supervision').send({ supervised: true }).expect(200);
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const card = (words) => page.getByRole('article').filter({ hasText: words });
const post = (path, body) => fleet.api.post(`/api/${path}`).send(body).expect(200);
const audit = async (query) => (await fleet.api.get('/api/audit').query(query).expect(200)).body;

async function draft(words) {
  const group = await fleet.group({ bots: ['wavewarz'] });
  group.say(person(), `@wavewarz ${words}`);
  const { id } = await until(() => fleet.db.approval.findFirst({ where: { body: { contains: words } } }), 'the draft');
  return { group, id };
}

async function sent(words, from = person()) {
  const group = await fleet.group({ bots: ['zao-stock'] });
  await group.ask(from, `@zao-stock ${words}`);
  const { id } = await fleet.db.post.findFirst({ where: { turnId: (await fleet.turn(words)).id } });
  return { group, id };
}

test('an approved post says that it is not delivered, until it is', async () => {
  const { group, id } = await draft('slow going');
  let isBusy = true;
  const busy = { code: 429, description: 'Too Many Requests: retry after 1', parameters: { retry_after: 1 } };
  fleet.telegram.sabotage(({ params }) => (isBusy && Number(params.chat_id) === group.id ? busy : undefined));
  await post(`approvals/${id}/approve`);

  await portal.visit('/approvals');
  await card('slow going').getByText('Not delivered yet', { exact: true }).waitFor();
  await portal.visit('/turns?q=slow+going');
  await page.locator('.turn-row').getByText('In progress').waitFor();

  expect(group.texts).toEqual([]);

  isBusy = false;
  await group.waitFor('slow going');
  await portal.visit('/approvals?view=all');
  await card('slow going').getByText('It was posted.').waitFor();
});

test('the audit log shows the text before and after an edit, a correction and a retraction', async () => {
  const edited = await draft('first draft');
  await post(`approvals/${edited.id}/edit`, { text: 'A <b>second</b> draft' });
  const { group, id } = await sent('doors at six');
  await post(`posts/${id}/correct`, { text: 'Doors at seven' });
  await group.waitFor('at seven');
  fleet.telegram.failNext('editMessageText', group, { code: 400, description: "Bad Request: message can't be edited" });
  await post(`posts/${id}/retract`);
  await post(`approvals/${edited.id}/reject`);

  await portal.visit('/approvals?view=audit');
  expect(await card('Edited by the owner').innerText()).toMatch(
    /Before\s+You said: first draft\s+After\s+A <b>second<\/b> draft/,
  );
  expect(await card('doors at six').innerText()).toMatch(
    /^Correction by the owner[^]*Before\s+You said: doors at six\s+After\s+Doors at seven$/,
  );
  await card('Retraction').getByText('An edit did not apply').waitFor();
  expect(await card('Retraction').innerText()).toMatch(/Before\s+Doors at seven\s+After\s+This message was retracted/);

  const { items } = await audit();
  expect(items.slice(0, 4).map(({ event }) => event)).toEqual(['reject', 'retract', 'correct', 'edit']);
  const paged = [];
  for (let cursor; cursor !== null;) {
    const { items: some, next } = await audit({ limit: 1, cursor });
    paged.push(...some);
    cursor = next;
  }
  expect(paged).toEqual(items);
});

test("/forget erases a retracted post's words from the log", async () => {
  const member = person();
  const { group, id } = await sent('my wombat', member);
  await post(`posts/${id}/retract`);
  await group.waitFor('retracted');
  expect(await tablesHolding(fleet, 'wombat')).toContain('PostRevision');

  await fleet.dm('zao-stock', member).ask(member, '/forget yes');
  expect(await tablesHolding(fleet, 'wombat')).toEqual([]);
});
