import { Injectable } from '@nestjs/common';
import { Queue as JobQueue } from 'bullmq';
import { Log } from '#config';
import { MINUTE_MS } from '#time';
import { RedisLink } from './redis-link.js';
import { HANDOVER_MS, JOBS_PREFIX, type Pointer } from './work-table.js';

/** An entry that is trimmed unread is published again by the sweep. */
const STREAM_LENGTH = 20_000;

export const jobQueueName = (host: string): string => JOBS_PREFIX + host;

/** Urgent rows have a stream of their own, so that a backlog of chat is never in front of them. */
export const streamName = (queue: string, urgent: boolean): string => `fleet:${queue}${urgent ? ':urgent' : ''}`;

/** Tells the consumers about ready rows. If that fails, or a row's time is far off, the sweep publishes it later. */
@Injectable()
export class Publisher {
  private readonly jobQueues = new Map<string, JobQueue>();

  constructor(
    private readonly redis: RedisLink,
    private readonly log: Log,
  ) {}

  publish(pointers: Pointer[]): void {
    for (const pointer of pointers) {
      const sent = pointer.queue.startsWith(JOBS_PREFIX) ? this.addJob(pointer) : this.addToStream(pointer);
      sent.catch((error: unknown) => this.log.debug('not published', { id: pointer.id, error }));
    }
  }

  private async addToStream(pointer: Pointer): Promise<void> {
    const { id, queue, urgent, delayMs = 0 } = pointer;
    if (delayMs <= 0)
      await this.redis.shared.xadd(streamName(queue, urgent), 'MAXLEN', '~', STREAM_LENGTH, '*', 'id', id);
    // Streams have no delayed entries, and paced sends need finer timing than the sweep gives.
    else if (delayMs < MINUTE_MS) setTimeout(() => this.publish([{ ...pointer, delayMs: 0 }]), delayMs).unref();
  }

  private async addJob({ id, queue, fence, delayMs = 0 }: Pointer): Promise<void> {
    if (delayMs > HANDOVER_MS) return;
    const delay = Math.max(0, Math.ceil(delayMs));
    // BullMQ drops an entry whose id it already has. A crashed worker's entry has an older fence, and a delayed entry
    // has a suffix, so neither can block the entry for a row that is due now.
    const jobId = `work-${id}-${fence}${delay > 0 ? '-delayed' : ''}`;
    await this.jobQueue(queue).add('work', { id }, { jobId, delay, removeOnComplete: true, removeOnFail: true });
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
