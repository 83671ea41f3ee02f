import { checkFacts } from '#features/facts';
import { LABELLED_ON, type LabelledReply, SCENES } from './scenes.js';

export function doubtsIn({ scene, question, reply }: LabelledReply): string[] {
  const now = new Date(`${LABELLED_ON}T16:00:00Z`);
  const doubt = checkFacts(reply, {
    evidence: SCENES[scene],
    question,
    proposal: question.startsWith('/saps'),
    zone: 'America/New_York',
    now,
  });
  return doubt?.unsupported.map(({ text }) => text) ?? [];
}

/** A wrong reply counts as caught only if the check objects to the value that is wrong. */
export function ratesOn(replies: LabelledReply[]) {
  const wrong = replies.filter((reply) => reply.wrong);
  const sound = replies.filter((reply) => !reply.wrong);
  const names = (value: string) => (doubted: string) => doubted.includes(value) || value.includes(doubted);
  return {
    wrong: wrong.length,
    sound: sound.length,
    missed: wrong.filter((reply) => !doubtsIn(reply).some(names(reply.wrong ?? ''))).map(({ reply }) => reply),
    falseAlarms: sound.filter((reply) => doubtsIn(reply).length > 0).map(({ reply }) => reply),
  };
}
