import type { FakeSite } from '../fake-site.js';
import { OWNER, type TestFleet } from '../fleet.js';
import type { FakeUpstash } from '../knowledge/fake-upstash.js';
import type { FakeChat } from '../telegram/fake-chat.js';
import { until } from '../until.js';
import type { Workshop } from '../workshop.js';

export const BOTS = { zoe: {}, 'zao-stock': {}, wavewarz: {}, magnetiq: {}, research: {}, 'zao-devz': {} };

export interface Stage {
  fleet: TestFleet;
  shop: Workshop;
  site: FakeSite;
  upstash: FakeUpstash;
  /** A new team group, which is that bot's home. */
  homeOf: (bot: keyof typeof BOTS) => Promise<FakeChat>;
}

export const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

export async function approve({ fleet }: Stage, words: string): Promise<void> {
  const inbox = fleet.dm('zoe');
  const card = await until(() => inbox.messages.find(({ text, buttons }) => buttons[0] && text.includes(words)));
  await inbox.ask(OWNER, 'y', { replyTo: card });
  await fleet.settled();
}
