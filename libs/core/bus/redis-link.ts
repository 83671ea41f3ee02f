import { Redis, type RedisOptions } from 'ioredis';
import { ConfigError, describeError } from '#errors';

/** The process's Redis connections. Each reconnects by itself for as long as it takes. */
export class RedisLink {
  /** For commands that do not block. They fail soon when Redis is away. */
  readonly shared: Redis;
  private readonly connections = new Set<Redis>();

  constructor(private readonly url: string) {
    this.shared = this.open({ lazyConnect: true, maxRetriesPerRequest: 1, enableAutoPipelining: true });
  }

  /** A connection of its own, for a reader that blocks. */
  open(
    options: Pick<RedisOptions, 'lazyConnect' | 'maxRetriesPerRequest' | 'enableAutoPipelining'> = {
      maxRetriesPerRequest: null,
    },
  ): Redis {
    const connection = new Redis(this.url, { retryStrategy: (tries) => Math.min(tries * 100, 1000), ...options });
    // Failed commands reject by themselves. Without a listener, ioredis would also print every retry.
    connection.on('error', () => undefined);
    this.connections.add(connection);
    return connection;
  }

  /** Refuses a server that could drop queue entries when its memory is full. */
  async check(): Promise<void> {
    const memory = await this.shared.info('memory').catch((error: unknown) => {
      throw new ConfigError(`Redis does not answer (${describeError(error)}). Start it, or correct REDIS_URL.`);
    });
    if (/maxmemory_policy:(?!noeviction)/.test(memory)) {
      throw new ConfigError('The Redis at REDIS_URL evicts keys. Set its maxmemory-policy to noeviction.');
    }
  }

  close(): void {
    for (const connection of this.connections) connection.disconnect();
  }
}
