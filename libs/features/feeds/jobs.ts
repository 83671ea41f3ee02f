import { z } from 'zod';
import { defineJob, type Jobs } from '#bus';
import type { Tx } from '#db';

const step = (name: string) => defineJob({ name: `feeds.${name}`, host: 'research-intake', payload: z.object({}) });
export const [TICK, POLL, SORT] = [step('tick'), step('poll'), step('sort')];

/** Starts a round as soon as `tx` commits. */
export function requestRound(jobs: Jobs, tx: Tx): Promise<void> {
  return jobs.add(tx, POLL, {}, { lane: POLL.name });
}
