export { Bus } from './bus.js';
export type { Placement } from './bus.js';
export { Delivery, LeaseLost } from './delivery.js';
export { defineJob, every, handleJob, Jobs } from './jobs.js';
export type { Job, JobHandler, JobRun } from './jobs.js';
export { defineQueue, defineWrite, finish, forward, postpone } from './outcome.js';
export type { Outcome, Queue, Write } from './outcome.js';
export { RedisLink } from './redis-link.js';
export { Consume, PassErrorsOn, StreamTransport } from './stream-transport.js';
