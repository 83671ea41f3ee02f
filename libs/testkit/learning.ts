import type { User } from 'grammy/types';
import type { TestFleet } from './fleet.js';
import { type FakeChat, person } from './telegram/fake-chat.js';

let asked = 0;

/** Has a bot's tone check notice `lesson` in something that `from` says. */
export async function teach(
  fleet: TestFleet,
  chat: FakeChat,
  from: User,
  lesson: string,
  more: object = {},
): Promise<void> {
  const words = `take note (n${++asked}n)`;
  fleet.model.next('tone', words, { verdict: { score: 9, lesson, ...more } });
  await chat.ask(from, `@zao-stock ${words} ${lesson}`);
}

/** Runs a consolidation to its end, and answers with its counts. */
export async function consolidate(fleet: TestFleet): Promise<object> {
  const { id } = (await fleet.api.post('/api/consolidations')).body as { id: string };
  await fleet.settled();
  return fleet.db.consolidation.findUniqueOrThrow({ where: { id } });
}

/** The system prompt that a bot gets for a question in that chat. */
export async function promptIn(fleet: TestFleet, chat: FakeChat, bot: string, from = person()): Promise<string> {
  const words = `hello (q${++asked}q)`;
  await chat.ask(from, `@${bot} ${words}`);
  const { system } = fleet.model.about(words, 'reply')[0]?.body ?? {};
  return Array.isArray(system) ? system.map(({ text }) => text).join('\n') : '';
}
