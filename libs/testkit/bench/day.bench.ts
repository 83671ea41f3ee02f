import { OWNER } from '../fleet.js';
import { type FakeChat, person } from '../telegram/fake-chat.js';
import { Crowd } from './crowd.js';
import { type Figure, percentile } from './figures.js';

const CHATTING = ['zao-stock', 'wavewarz', 'magnetiq', 'research'];
const REPLIES_PER_BOT = 10;
/** Assumed, not measured on the live service. */
const DELAYS_MS = { verdict: 600, reply: 2500 };
const REPLY = {
  content: [
    { type: 'text', text: 'Good to hear from you. Here is where things stand, and what I would do next. '.repeat(4) },
  ],
  usage: { output_tokens: 250 },
};

/** Ten replies from each bot that chats, ZOE included, in one conversation each. */
async function liveADay(env: Record<string, string>, isSlow: boolean): Promise<{ usd: number; waits: number[] }> {
  const crowd = await Crowd.prepare(
    Object.fromEntries([...CHATTING, 'zoe'].map((name) => [name, {}])),
    CHATTING.length,
    { env },
  );
  const { fleet } = crowd;
  try {
    await fleet.up();
    fleet.model.delayMs = isSlow ? DELAYS_MS.verdict : 0;
    fleet.model.on('reply', '', { ...REPLY, delayMs: isSlow ? DELAYS_MS.reply : 0 });
    const waits: number[] = [];
    const converse = async (bot: string, chat: FakeChat) => {
      for (let n = 0; n < REPLIES_PER_BOT; n++) {
        const askedAt = performance.now();
        const reply = await chat.ask(
          bot === 'zoe' ? OWNER : person(),
          `@${bot} where do things stand this week, and what should I do next?`,
        );
        waits.push(reply.at - askedAt);
      }
    };
    await Promise.all([
      converse('zoe', fleet.dm('zoe')),
      ...CHATTING.flatMap((bot) => crowd.groups(1).map((group) => converse(bot, group))),
    ]);
    const { body } = (await fleet.api.get('/api/spend')) as { body: { month: { spentUsd: number } } };
    return { usd: body.month.spentUsd, waits };
  } finally {
    await fleet.close();
  }
}

export default async function day(): Promise<Figure[]> {
  const tiered = await liveADay({}, true);
  const allOpus = await liveADay({ MODEL_FAST: 'claude-opus-5-6', MODEL_VOICE: 'claude-opus-5-6' }, false);
  return [
    { name: "a member's wait, guards included, p50", value: percentile(tiered.waits, 0.5), unit: 'ms' },
    { name: "a member's wait, guards included, p95", value: percentile(tiered.waits, 0.95), unit: 'ms' },
    { name: "a day's chat on the three tiers", value: tiered.usd, unit: 'USD' },
    { name: 'the same day, all on Opus', value: allOpus.usd, unit: 'USD' },
  ];
}
