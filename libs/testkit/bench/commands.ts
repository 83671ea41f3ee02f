import { OWNER, type TestFleet } from '../fleet.js';
import type { FakeChat } from '../telegram/fake-chat.js';
import { type Figure, percentile } from './figures.js';

const RUNS = 15;

export async function runCli(fleet: TestFleet, ...args: string[]): Promise<void> {
  const { code, stderr } = await fleet.cli(args);
  if (code !== 0) throw new Error(stderr);
}

/** From the owner's message to the answer's arrival at Telegram. A lone N in the command counts the runs. */
export async function timeCommand(chat: FakeChat, command: string, name: string): Promise<Figure> {
  const times: number[] = [];
  for (let run = 1; run <= RUNS; run++) {
    const startedAt = performance.now();
    const answer = await chat.ask(OWNER, command.replace(/\bN\b/, String(run)));
    if (answer.text.includes('Usage:')) throw new Error(`${command} was refused: ${answer.text}`);
    times.push(answer.at - startedAt);
  }
  return { name: `${name}, p50`, value: percentile(times, 0.5), unit: 'ms', goal: { atMost: 30 } };
}
