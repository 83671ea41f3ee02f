import { approve, inDays, OWNER, person, type Stage } from '#testkit';

export async function battles(stage: Stage): Promise<void> {
  const arena = await stage.homeOf('wavewarz');
  for (const command of ['/sprint new Winter', '/artist add Lark', `/battle add Lark vs Pike; ${inDays(9)}`])
    await arena.ask(OWNER, command);
  stage.fleet.model.on('reply', 'Announce Lark vs Pike', 'Lark meets Pike.');
  await arena.ask(OWNER, '/battle announce 1');
  await approve(stage, 'Lark meets Pike.');
}

export async function magnets({ fleet, homeOf }: Stage): Promise<void> {
  const group = await homeOf('magnetiq');
  await group.ask(OWNER, '/design a Magnet for buskers');
  await fleet.api.put('/api/bots/magnetiq/supervision').send({ supervised: true }).expect(200);
  group.say(person(), '@magnetiq what is a Magnet?');
}
