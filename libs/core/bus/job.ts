import type { z } from 'zod';
import type { Service } from '#config';

export interface Job<Payload> {
  name: string;
  host: Service;
  payload: z.ZodType<Payload>;
}

export function defineJob<Payload>(job: Job<Payload>): Job<Payload> {
  return job;
}

export interface JobRun {
  /** The same on every attempt, so it can key model calls and posts. */
  id: number;
  signal: AbortSignal;
}

export interface JobHandler<Payload = unknown> {
  job: Job<Payload>;
  /** Runs at least once. Throw an Outage to wait; any other error uses up one of four attempts. */
  run(payload: Payload, run: JobRun): Promise<void>;
  /** Called when the last attempt has failed. */
  giveUp?(payload: Payload, error: string): Promise<void>;
  /** Makes the job recur. It first runs when the fleet first starts, and once for any number of missed times. */
  next?(now: Date): Date;
  /** How many may run at once in one process. It gives the job a queue of its own, where the rest wait. */
  concurrency?: number;
}

export function handleJob<Payload>(job: Job<Payload>, handler: Omit<JobHandler<Payload>, 'job'>): JobHandler {
  return { job, ...handler };
}

export function every(ms: number): (now: Date) => Date {
  return (now) => new Date(now.getTime() + ms);
}
