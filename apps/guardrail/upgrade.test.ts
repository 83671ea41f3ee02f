import { SERVICES } from '#config';
import { OWNER, TestFleet, until } from '#testkit';

test('a draft that release 0.1.0 left waiting is judged with its evidence and its conversation', async () => {
  const fleet = await new TestFleet().prepare();
  try {
    await fleet.up(SERVICES.filter((service) => service !== 'guardrail'));
    const dm = fleet.dm('zao-stock');
    const right = 'The tent is $640, from tents.test.org/hire';
    fleet.model.next('reply', 'the tent', `${right}. It is paid.`, right);
    fleet.model.next('tone', 'It is paid', { verdict: { score: 9, unsupported: ['It is paid'] } });
    dm.say(OWNER, 'How much is the tent?');

    // 0.1.0 stored no conversation, and its evidence was plain strings.
    const { id, message } = await until(() => fleet.db.work.findFirst({ where: { queue: 'draft' } }));
    const { conversation: _, ...generation } = { ...message.generation, evidence: ['Tent $640 tents.test.org/hire'] };
    await fleet.db.work.update({ where: { id }, data: { message: { ...message, generation } } });
    await fleet.up(['guardrail']);

    expect((await dm.waitFor('The tent')).text).toBe(right);
    expect(fleet.model.about('It is paid', 'tone')[0].last).toMatch(
      /about="record">\nTent \$640[^]*the question">\nHow much is the tent/,
    );
  } finally {
    await fleet.close();
  }
});
