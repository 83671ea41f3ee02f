import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { Refusal } from '#errors';
import { OutOfBounds } from './bounds.js';

const PARSE_MS = 30_000;
const IDLE_MS = 10_000;
const HEAP_MIB = 300;

/** An error loses its class when it crosses threads, so a Refusal is sent as a value. */
type Answer<Result> = { result: Result } | { refusal: string };

/** The default export of a file that `onThread` runs. */
export function threadEntry<Input, Result>(parse: (input: Input) => Result | Promise<Result>) {
  return async (input: Input): Promise<Answer<Result>> => {
    try {
      return { result: await parse(input) };
    } catch (error) {
      if (error instanceof Refusal) return { refusal: error.message };
      throw error;
    }
  };
}

/**
 * Runs a parser on its own thread, so that chat never waits for a large document. A document that exceeds the thread's
 * time or memory is refused, and the fleet keeps running. An idle thread is ended, which frees its memory.
 */
export function onThread<Input, Result>(file: URL): (input: Input) => Promise<Result> {
  let thread: Piscina<Input, Answer<Result>> | undefined;
  // One document at a time, so that time spent in the queue does not count towards its time limit.
  const inTurn = pLimit(1);
  return (input) =>
    inTurn(async () => {
      const { Piscina } = await import('piscina');
      thread ??= new Piscina({
        filename: file.href,
        minThreads: 0,
        maxThreads: 1,
        idleTimeout: IDLE_MS,
        resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB },
      });
      const signal = AbortSignal.timeout(PARSE_MS);
      const answer = await thread.run(input, { signal }).catch((error: NodeJS.ErrnoException) => {
        if (signal.aborted) throw new OutOfBounds(`It took longer than ${PARSE_MS / 1000} s to parse.`);
        throw error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new OutOfBounds('It needs too much memory to parse.') : error;
      });
      if ('refusal' in answer) throw new Refusal(answer.refusal);
      return answer.result;
    });
}
