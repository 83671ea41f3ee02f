import { OWNER, person, startFleet, toolUse, until } from '#testkit';
import { HOUR_MS } from '#time';

let fleet, group, dm;
beforeAll(async () => {
  fleet = await startFleet({ bots: { wavewarz: {} } });
  dm = fleet.dm('wavewarz');
  await dm.ask(OWNER, '/help');
  group = await fleet.group();
});
beforeEach(() => fleet.advance(49 * HOUR_MS));
afterAll(() => fleet.close());

const add = async (battle) => /#(\d+)/.exec((await group.ask(OWNER, `/battle add ${battle}`)).text)[1];

function answered(question, reply) {
  fleet.model.next('reply', question, toolUse('battles_find', {}), reply);
  return group.ask(person(), `@wavewarz ${question}`);
}

async function correctedAfter(command, post) {
  const before = dm.messages.length;
  await group.ask(OWNER, command);
  await until(() => dm.messages.length > before, 'the card');
  await dm.tap(OWNER, dm.messages[before], 'Correct');
  await until(() => post.versions.length > 1, 'the correction');
  return post.text;
}

test('a list shows the new time, in the new order', async () => {
  const id = await add('Ada vs Bo, July 4 2040 8pm');
  await add('Cy vs Di, July 5 2040 8pm');
  const text = await correctedAfter(`/battle move ${id} July 6 2040 9pm`, await group.ask(OWNER, '/battles'));

  expect(text).toMatch(/Cy vs Di.*Jul 5.*8:00 PM.*\n.*Ada vs Bo.*Jul 6.*9:00 PM/);
});

test("another battle's equal time stays", async () => {
  const id = await add('Kai vs Wren, August 1 2041 7pm');
  await add('Kai vs Juno, August 2 2041 7pm');
  const post = await answered('when is Kai on?', 'Kai meets Wren at 7pm. Kai meets Juno at 7pm.');

  expect(await correctedAfter(`/battle move ${id} 10pm`, post)).toMatch(
    /^Kai meets Wren at 10:00 PM.*\. Kai meets Juno at 7pm\.\n\nCorrected\.$/,
  );
});

test('a time is not swapped alone when the day has moved too', async () => {
  const id = await add('Elm vs Oak, May 1 2042 6pm');
  const post = await answered('when is Elm on?', 'Elm meets Oak at 6pm.');

  expect(await correctedAfter(`/battle move ${id} May 3 2042 5pm`, post)).toMatch(
    /^Elm meets Oak at 6pm\.\n\nCorrection: for Elm vs Oak, .* is now Sat, May 3, 2042 and .* is now 5:00 PM/,
  );
});
