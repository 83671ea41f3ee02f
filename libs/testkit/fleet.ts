import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { User } from 'grammy/types';
import request from 'supertest';
import { stringify } from 'yaml';
import { Db, type Turn } from '#db';
import { freePort, type RunningServer, startRedis } from '#servers';
import { FakeAnthropic } from './anthropic/fake-anthropic.js';
import { setDatabaseOffset } from './database-clock.js';
import { createDatabase } from './databases.js';
import { FleetProcess } from './fleet-process.js';
import { type FakeChat, person } from './telegram/fake-chat.js';
import { FakeTelegram } from './telegram/fake-telegram.js';
import { until } from './until.js';

export const OWNER = person('Olive', 4242);

const ADMIN_TOKEN = 'made-up-admin-token-for-tests';

type Env = Record<string, string | undefined>;

export interface BotSetup {
  env?: Env;
  triggers?: object;
  persona?: string;
}

export interface FleetSetup {
  /** The bots that get a Telegram account. */
  bots?: Record<string, BotSetup>;
  /** Overrides the kit's own settings. Undefined unsets one. */
  env?: Env;
  /** Files for the home folder, by relative path. */
  files?: Record<string, string>;
  /** Leaves the servers to `fleet up`, as a user does. */
  embedded?: boolean;
}

/** The real product in a process of its own, on real servers, between the two stand-ins. */
export class TestFleet {
  readonly home = mkdtempSync(join(tmpdir(), 'fleet-test-'));
  readonly telegram = new FakeTelegram(() => this.now());
  readonly model = new FakeAnthropic();
  readonly processes: FleetProcess[] = [];
  env: Env = {};
  private botNames: string[] = [];
  private redis?: RunningServer;
  private database?: Db;
  private clockOffsetMs = 0;

  /** Writes the home folder, and starts everything but the fleet itself. */
  async prepare({ bots = { 'zao-stock': {} }, env, files = {}, embedded }: FleetSetup = {}): Promise<this> {
    await Promise.all([this.telegram.start(), this.model.start()]);
    if (!embedded) this.redis = await startRedis({ folder: this.home, port: await freePort(), password: 'test' });
    this.botNames = Object.keys(bots);
    for (const [name, bot] of Object.entries(bots)) {
      const settings = Object.entries({ TELEGRAM_BOT_TOKEN: this.telegram.bot(name).token, ...bot.env });
      this.write(`bots/${name}/.env`, settings.map(([key, value]) => `${key}=${value}\n`).join(''));
      if (bot.triggers) this.write(`bots/${name}/triggers.yaml`, stringify(bot.triggers));
      if (bot.persona) this.write(`bots/${name}/persona.md`, bot.persona);
    }
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    this.env = {
      FLEET_HOME: this.home,
      DATABASE_URL: embedded ? undefined : await createDatabase(),
      REDIS_URL: this.redis?.url,
      OWNER_USER_ID: String(OWNER.id),
      TELEGRAM_API_ROOT: this.telegram.url,
      ANTHROPIC_BASE_URL: this.model.url,
      ANTHROPIC_API_KEY: this.model.apiKey,
      ADMIN_TOKEN,
      PORT: String(await freePort()),
      GATEWAY_PORT: String(await freePort()),
      SEND_GAP_MS: '0',
      SENDS_PER_GROUP_MINUTE: '1000',
      LEASE_MS: '3000',
      ...env,
    };
    return this;
  }

  write(path: string, content: string | Buffer): string {
    const target = join(this.home, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    return target;
  }

  /** Starts `fleet <args>` without waiting for it. */
  spawn(args: string[], env: Env = {}): FleetProcess {
    const started = new FleetProcess(args, { ...this.env, ...env }, { clockOffsetMs: this.clockOffsetMs });
    this.processes.push(started);
    return started;
  }

  up(services: string[] = [], env: Env = {}): Promise<FleetProcess> {
    return this.spawn(['up', ...services], env).ready();
  }

  /** Runs a command to its end. */
  async cli(args: string[], env: Env = {}): Promise<{ code: number | null; stdout: string; stderr: string }> {
    const command = this.spawn(args, env);
    command.child.stdin.end();
    return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await Promise.all(this.processes.map((running) => running.stop(signal)));
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.up();
  }

  /** The fleet's time, in epoch milliseconds. */
  now(): number {
    return Date.now() + this.clockOffsetMs;
  }

  /**
   * Moves time forward for the fleet's processes, its database and the stand-in Telegram. It lasts across restarts.
   * Jobs that have fallen due start at the next sweep, and `settled` waits for them.
   */
  async advance(ms: number): Promise<void> {
    if (!(ms >= 0)) throw new Error(`Time only moves forward, so it cannot advance by ${ms} ms.`);
    const offsetMs = (this.clockOffsetMs += Math.ceil(ms));
    await setDatabaseOffset(this.db, offsetMs, () =>
      Promise.all(this.processes.map((running) => running.setClockOffset(offsetMs))),
    );
  }

  /** Moves time forward to a moment, unless that has passed. */
  advanceTo(moment: Date): Promise<void> {
    return this.advance(Math.max(0, moment.getTime() - this.now()));
  }

  /** All that the fleet's processes have printed. */
  get output(): string {
    return this.processes.map(({ stdout, stderr }) => stdout + stderr).join('');
  }

  /** For arranging and inspecting what no interface reaches. */
  get db(): Db {
    const embedded = () =>
      JSON.parse(readFileSync(join(this.home, 'data/servers.json'), 'utf8')) as { running: { databaseUrl: string } };
    return (this.database ??= new Db(this.env['DATABASE_URL'] ?? embedded().running.databaseUrl));
  }

  /** Closes the kit's connections, which a restore would mistake for a running fleet. */
  async leaveDatabase(): Promise<void> {
    await this.database?.close();
    this.database = undefined;
  }

  get adminUrl(): string {
    return `http://127.0.0.1:${this.env['PORT']}`;
  }

  /** The admin API, with its token. */
  get api(): request.Agent {
    return request.agent(this.adminUrl).auth(ADMIN_TOKEN, { type: 'bearer' });
  }

  get gatewayUrl(): string {
    return `http://127.0.0.1:${this.env['GATEWAY_PORT']}`;
  }

  /** The public API, with a Quick Auth token, an agent's token or none. */
  gateway(token?: string): request.Agent {
    const agent = request.agent(this.gatewayUrl);
    return token ? agent.auth(token, { type: 'bearer' }) : agent;
  }

  /** A new group that the owner has admitted, whose messages start empty. */
  async group({
    bots = this.botNames,
    team = false,
    ...kind
  }: { bots?: string[]; team?: boolean; type?: 'group'; forum?: boolean } = {}): Promise<FakeChat> {
    const group = this.telegram.group(bots, kind);
    await group.ask(OWNER, team ? '/allow team' : '/allow');
    group.messages.length = 0;
    return group;
  }

  dm(bot: string, user: User = OWNER): FakeChat {
    return this.telegram.dm(bot, user);
  }

  /** The latest turn that holds these words, once it has ended. */
  turn(words: string): Promise<Turn> {
    const ended = async () => {
      const turn = await this.db.turn.findFirst({ where: { text: { contains: words } }, orderBy: { id: 'desc' } });
      const isOver =
        turn && (await this.db.work.count({ where: { turnId: turn.id, status: { in: ['ready', 'leased'] } } })) === 0;
      return isOver && this.db.turn.findUnique({ where: { id: turn.id } });
    };
    return until(ended, `the turn about "${words}" to end`);
  }

  /** Resolves when every update has been taken and no work is due. A reply that has not come by then will not come. */
  async settled(): Promise<void> {
    await until(async () => {
      if (this.botNames.some((name) => this.telegram.bot(name).pending.length > 0)) return false;
      // Uses the database's clock, because that is what sets a row's due time when it moves to the next queue.
      const busy = await this.db.$queryRaw<object[]>`
        SELECT 1 AS busy FROM "Work" WHERE queue <> 'lock' AND status IN ('ready', 'leased')
          AND ("dueAt" <= clock_timestamp() + ${this.clockOffsetMs + 5}::float8 * interval '1 ms' OR error IS NOT NULL) LIMIT 1`;
      return busy.length === 0;
    }, 'the fleet to settle');
  }

  /** Brings the waiting jobs of that name forward to now, and waits until they have run. */
  async runJobs(name: string): Promise<void> {
    const ofName = { message: { path: ['job'], equals: name } };
    const busy = async () =>
      this.db.work.count({
        where: { ...ofName, status: { in: ['ready', 'leased'] }, dueAt: { lte: new Date(this.now()) } },
      });
    await until(async () => (await busy()) === 0, `earlier ${name} jobs`);
    const past = new Date(this.now() - 1000);
    await this.db.work.updateMany({ where: { ...ofName, status: 'ready' }, data: { dueAt: past, leaseUntil: past } });
    await until(async () => (await busy()) === 0, `the ${name} jobs`);
  }

  async close(): Promise<void> {
    // Embedded servers need the fleet to stop them.
    await this.stop(this.redis ? 'SIGKILL' : 'SIGTERM');
    await Promise.all([this.leaveDatabase(), this.redis?.stop(), this.telegram.stop(), this.model.stop()]);
    rmSync(this.home, { recursive: true, force: true });
    if (this.model.refused.length > 0) throw new Error(`The model service refused: ${this.model.refused.join('; ')}`);
  }
}

export async function startFleet(setup?: FleetSetup): Promise<TestFleet> {
  const fleet = await new TestFleet().prepare(setup);
  await fleet.up().catch(async (error: unknown) => {
    await fleet.close();
    throw error;
  });
  return fleet;
}
