import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { type Service, SERVICES } from '#config';
import { freePort, type RunningServer, startPostgres, startRedis } from '#servers';
import { Crowd } from '../bench/crowd.js';
import type { FleetProcess } from '../fleet-process.js';
import type { TestFleet } from '../fleet.js';
import type { FakeChat } from '../telegram/fake-chat.js';

const GROUPS = 300;
export const TIGHT_BUDGET_USD = 0.04;

const BOTS = {
  'zao-stock': {},
  wavewarz: {},
  zoe: {},
  supervised: { persona: 'You are a bot whose every post is approved first.', triggers: { approve_every_post: true } },
  thrifty: {
    persona: 'You are a bot with little to spend.',
    triggers: { limits: { member_share: 1 } },
    env: { DAILY_BUDGET_USD: String(TIGHT_BUDGET_USD) },
  },
};

interface Replica {
  service: Service;
  ports: Record<string, string>;
  process: FleetProcess;
}

/** A fleet, and servers that come back by themselves when they are killed. */
export class Deployment {
  readonly replicas: Replica[] = [];
  readonly fleet: TestFleet;
  readonly groups: FakeChat[];
  readonly redis: Redis;

  private constructor(
    crowd: Crowd,
    private readonly folder: string,
    private readonly servers: [postgres: RunningServer, redis: RunningServer],
  ) {
    this.fleet = crowd.fleet;
    this.groups = crowd.groups(GROUPS);
    this.redis = new Redis(servers[1].url).on('error', () => undefined);
  }

  static async prepare(): Promise<Deployment> {
    const folder = mkdtempSync(join(tmpdir(), 'fleet-chaos-'));
    const postgres = await startPostgres({
      folder,
      port: await freePort(),
      password: 'chaos',
      settings: { max_connections: '300' },
    });
    const redis = await startRedis({ folder, port: await freePort(), password: 'chaos' });
    // The owner's one inbox gets every card, which Telegram's pace of one a second would spread over hours.
    const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, SEND_GAP_MS: '0' };
    return new Deployment(await Crowd.prepare(BOTS, GROUPS, { env }), folder, [postgres, redis]);
  }

  /** Every replica of every service in a process of its own. */
  async startEach(count: number): Promise<void> {
    for (let n = 0; n < count; n++) {
      for (const service of SERVICES) {
        const ports: Replica['ports'] =
          n === 0 ? {} : { PORT: String(await freePort()), GATEWAY_PORT: String(await freePort()) };
        this.replicas.push({ service, ports, process: await this.fleet.up([service], ports) });
      }
    }
  }

  async killAndRestart(replica: Replica): Promise<void> {
    await replica.process.stop('SIGKILL');
    replica.process = await this.fleet.up([replica.service], replica.ports);
  }

  /** Without a checkpoint, as after a power cut. */
  crashPostgres(): void {
    const pid = Number.parseInt(readFileSync(join(this.folder, 'postgres/postmaster.pid'), 'utf8'), 10);
    process.kill(pid, 'SIGQUIT');
  }

  async redisInfo(field: string): Promise<number> {
    return Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await this.redis.info())?.[1]);
  }

  async close(): Promise<void> {
    this.redis.disconnect();
    await this.fleet.close().finally(() => Promise.all(this.servers.map((server) => server.stop())));
    rmSync(this.folder, { recursive: true });
  }
}
