import { openPortal, person, startFleet } from '#testkit';

let fleet, portal;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': {} } });
  portal = await openPortal(fleet);
});
afterAll(async () => {
  await portal.close();
  await fleet.close();
});

test('the owner splits a question, dismisses one part, answers the other and adds it to the graph', async () => {
  const { page, faults } = portal;
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).last().click();
  const group = await fleet.group();
  for (const name of ['Ada', 'Ben', 'Cy']) await group.ask(person(name), '/ask where is <b>parking</b>?');

  await portal.visit('/questions');
  const card = (text) => page.getByRole('article').filter({ hasText: text });
  await press(card('Asked 3 times'), 'Who asked');
  await press(page, 'Split off');
  await press(card('Asked once'), 'Dismiss');
  await card('Asked once').getByText('Dismissed').waitFor();
  await press(card('Asked 2 times'), 'Answer');
  await page.getByRole('dialog').getByRole('textbox').fill('Behind the barn.');
  await press(page, 'Send');
  await press(card('Behind the barn.'), 'Add to knowledge');
  await card('where is <b>parking</b>?').getByText('Knowledge #1').waitFor();

  await fleet.settled();
  expect(group.texts.filter((text) => text === 'Answer from the owner:\nBehind the barn.')).toHaveLength(2);
  expect(faults).toEqual([]);
});
