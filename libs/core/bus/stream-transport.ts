import { Catch, type RpcExceptionFilter } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, type MessageHandler, Server } from '@nestjs/microservices';
import type { Redis } from 'ioredis';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import { pause } from '#time';
import type { Bus } from './bus.js';
import type { Delivery } from './delivery.js';
import { whileHandling } from './model-wait.js';
import type { Outcome, Queue } from './outcome.js';
import { streamName } from './publisher.js';
import type { RedisLink } from './redis-link.js';

const GROUP = 'fleet';
const READ_COUNT = 64;
const BLOCK_MS = 5000;
const RETRY_MS = 250;

interface Consumer {
  queue: Queue<unknown>;
  concurrency: number;
}

type Entries = [stream: string, entries: [entryId: string, fields: string[]][]][] | null;

/** Marks a controller method that takes `(@Payload() message, @Ctx() delivery)` and returns an Outcome. */
export function Consume<Message>(queue: Queue<Message>, concurrency = 256): MethodDecorator {
  return EventPattern<string>(queue.name, { queue, concurrency }) as MethodDecorator;
}

/** Without it, Nest turns every handler error into "Internal server error". */
@Catch()
export class PassErrorsOn implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Nest's transport over Redis Streams. Entries are never acknowledged: the lease in Postgres tracks them. */
export class StreamTransport extends Server implements CustomTransportStrategy {
  private readonly connections: Redis[] = [];
  private closed = false;

  constructor(
    private readonly bus: Bus,
    private readonly redis: RedisLink,
  ) {
    super();
  }

  listen(ready: () => void): void {
    for (const handler of this.getHandlers().values()) {
      for (const urgent of [false, true]) void this.read(handler, urgent);
    }
    ready();
  }

  close(): void {
    this.closed = true;
    for (const connection of this.connections) connection.disconnect();
  }

  on(): never {
    throw new Error('The stream transport emits no events.');
  }

  unwrap<Client>(): Client {
    return this.redis.shared as Client;
  }

  private async read(handler: MessageHandler, urgent: boolean): Promise<void> {
    const { queue, concurrency } = handler.extras as Consumer;
    const stream = streamName(queue.name, urgent);
    const connection = this.redis.open();
    this.connections.push(connection);

    // Server.handleEvent() would swallow the handler's errors and drop its result.
    const handle = async (delivery: Delivery) => {
      const result: unknown = await handler(queue.schema.parse(delivery.lease.message), delivery);
      return lastValueFrom(this.transformToObservable(result) as Observable<Outcome>);
    };

    let inFlight = 0;
    let wake: (() => void) | undefined;
    while (!this.closed) {
      if (inFlight >= concurrency) await new Promise<void>((resolve) => (wake = resolve));
      for (const id of await this.take(connection, stream, Math.min(READ_COUNT, concurrency - inFlight))) {
        inFlight++;
        void this.bus
          .deliver({ id, queue: queue.name }, (delivery) => whileHandling(delivery, () => handle(delivery)))
          .then(() => {
            inFlight--;
            wake?.();
          });
      }
    }
  }

  private async take(connection: Redis, stream: string, count: number): Promise<number[]> {
    try {
      const args = ['GROUP', GROUP, GROUP, 'COUNT', count, 'BLOCK', BLOCK_MS, 'NOACK', 'STREAMS', stream, '>'] as const;
      const reply = (await connection.xreadgroup(...args)) as Entries;
      const entries = reply?.[0]?.[1] ?? [];
      const last = entries.at(-1)?.[0];
      // There is only one consumer group, so earlier entries can go. Not awaiting this saves a round trip.
      if (last) connection.xtrim(stream, 'MINID', '~', last).catch(() => undefined);
      return entries.map(([, fields]) => Number(fields[1]));
    } catch {
      // A new or wiped server has no group. Create it at id 0, so that entries added meanwhile are read.
      await connection.xgroup('CREATE', stream, GROUP, 0, 'MKSTREAM').catch(() => pause(this.closed ? 0 : RETRY_MS));
      return [];
    }
  }
}
