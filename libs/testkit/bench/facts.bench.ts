import { checkFacts } from '#features/facts';
import { FIRST_REPLIES } from '../facts/first-replies.js';
import { HELD_OUT_REPLIES } from '../facts/held-out-replies.js';
import { ratesOn } from '../facts/rates.js';
import { type LabelledReply, SCENES } from '../facts/scenes.js';
import { SECOND_REPLIES } from '../facts/second-replies.js';
import { THIRD_REPLIES } from '../facts/third-replies.js';
import { type Figure, percentile, timeEach } from './figures.js';

const PLAIN = 'Morning, Priya! Load-in could use 2 more hands, and the posters look great. Shall I put you down? ';
const FACTUAL = "We're at $8.2K. Doors open at noon on Saturday, October 3, at 12 Franklin St. ";

function rates(set: string, replies: LabelledReply[]): Figure[] {
  const { wrong, sound, missed, falseAlarms } = ratesOn(replies);
  return [
    { name: `${set}: caught, of ${wrong} wrong replies`, value: 100 * (1 - missed.length / wrong), unit: '%' },
    { name: `${set}: false alarms, of ${sound} sound replies`, value: (100 * falseAlarms.length) / sound, unit: '%' },
  ];
}

async function speed(name: string, reply: string, times: number, goal?: Figure['goal']): Promise<Figure> {
  const evidence = Array.from({ length: times }, () => Object.values(SCENES).flat()).flat();
  const grounds = { evidence, question: 'what is new?', zone: 'America/New_York' };
  const runs = await timeEach(300, async () => checkFacts(reply.repeat(times), grounds));
  return { name: `${name}, p50`, value: percentile(runs, 0.5), unit: 'ms', goal };
}

export default async function measure(): Promise<Figure[]> {
  return [
    ...rates('first set', FIRST_REPLIES),
    ...rates('second set', SECOND_REPLIES),
    ...rates('third set', THIRD_REPLIES),
    ...rates('held-out set', HELD_OUT_REPLIES),
    await speed('a reply with no claims', PLAIN, 1, { atMost: 0.3 }),
    await speed('the same, ten times as long', PLAIN, 10),
    await speed('a reply with four claims', FACTUAL, 1),
    await speed('the same, with ten times the claims and evidence', FACTUAL, 10),
  ];
}
