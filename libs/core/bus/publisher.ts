import { Queue as JobQueue } from 'bullmq';
import type { Log } from '#config';
import type { RedisLink } from './redis-link.js';
import type { Pointer } from './work-table.js';

/** An entry that is trimmed unread is published again by the sweep. */
const STREAM_LENGTH = 20_000;
const JOBS_PREFIX = 'jobs.';

export const jobQueueName = (host: string): string => JOBS_PREFIX + host;

/** Urgent rows have a stream of their own, so that a backlog of chat is never in front of them. */
export const streamName = (queue: string, urgent: boolean): string => `fleet:${queue}${urgent ? ':urgent' : ''}`;

/** Tells the consumers about ready rows. A failure only delays them until the sweep. */
export class Publisher {
  private readonly jobQueues = new Map<string, JobQueue>();

  constructor(
    private readonly redis: RedisLink,
    private readonly log: Log,
  ) {}

  publish(pointers: Pointer[]): void {
    for (const pointer of pointers) {
      this.send(pointer).catch((error: unknown) => this.log.debug('not published', { id: pointer.id, error }));
    }
  }

  private send({ id, queue, urgent, fence }: Pointer): Promise<unknown> {
    if (!queue.startsWith(JOBS_PREFIX)) {
      return this.redis.shared.xadd(streamName(queue, urgent), 'MAXLEN', '~', STREAM_LENGTH, '*', 'id', id);
    }
    // The fence in the id keeps a crashed worker's leftover job from hiding this one.
    const options = { jobId: `work-${id}-${fence}`, removeOnComplete: true, removeOnFail: true };
    return this.jobQueue(queue).add('work', { id }, options);
  }

  private jobQueue(name: string): JobQueue {
    let queue = this.jobQueues.get(name);
    if (!queue) {
      const options = { connection: this.redis.shared, skipVersionCheck: true, streams: { events: { maxLen: 100 } } };
      queue = new JobQueue(name, options).on('error', () => undefined);
      this.jobQueues.set(name, queue);
    }
    return queue;
  }
}
