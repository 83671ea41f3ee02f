import 'reflect-metadata';
import { type DynamicModule, type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { ModulesContainer, NestFactory } from '@nestjs/core';
import { Bots, People, Personas } from '#bots';
import { RedisLink } from '#bus';
import { CATALOG, CHANNELS } from '#catalog';
import { Channels } from '#channel';
import { Settings } from '#config';
import { Db, migrate } from '#db';
import { type Servers, withServers } from '#servers';
import { Skills } from '#skill';
import { FleetModule } from './fleet.module.js';

@Module({})
class SharedModule {}

/** One pool, one bus and one instance of each skill, however many services the process runs. */
export class Core {
  private constructor(private readonly context: INestApplicationContext) {}

  /** Migrates the database, and registers the bots in it. It starts no consumer. */
  static async open(settings: Settings, servers: Servers): Promise<Core> {
    await migrate(servers.databaseUrl);
    const core = await Core.assemble(settings, servers);
    const bots = core.get(Bots);
    await Promise.all([core.get(RedisLink).check(), core.get(People).register(), bots.register()]);
    await Promise.all(bots.all.map((bot) => core.get(Personas).syncFile(bot)));
    await core.get(Skills).prepare();
    return core;
  }

  /** Builds the providers and registers the skills, without touching a server. */
  static async assemble(settings: Settings, servers: Omit<Servers, 'stop'>): Promise<Core> {
    const options = { logger: false, abortOnError: false } as const;
    const core = new Core(await NestFactory.createApplicationContext(FleetModule.on(settings, servers), options));
    core.get(Channels).register(CHANNELS.map((channel) => core.get(channel)));
    core.get(Skills).register(CATALOG.map((skill) => core.get(skill)));
    return core;
  }

  get<Provider>(type: Type<Provider>): Provider {
    return this.context.get(type);
  }

  /** Gives a service's application all that the modules export. They are shared, so they must have no Nest lifecycle hooks. */
  asModule(): DynamicModule {
    const modules = [...this.get(ModulesContainer).values()].filter(({ name }) => name !== 'InternalCoreModule');
    const exported = modules.flatMap(({ exports }) => [...exports]);
    const providers = exported.map((provide) => ({ provide, useValue: this.context.get<unknown>(provide) }));
    return { module: SharedModule, global: true, providers, exports: exported };
  }

  async close(): Promise<void> {
    this.get(RedisLink).close();
    await this.get(Db).close();
  }
}

/** For commands that work beside a running fleet, and start its servers for a moment if none is running. */
export async function withCore<Result>(work: (core: Core) => Promise<Result>): Promise<Result> {
  const settings = new Settings();
  return withServers(settings, async (servers) => {
    const core = await Core.open(settings, servers);
    return work(core).finally(() => core.close());
  });
}

/** For reading what the skills declare. It connects to no server. */
export async function withoutServers<Result>(
  settings: Settings,
  read: (core: Core) => Result | Promise<Result>,
): Promise<Result> {
  const core = await Core.assemble(settings, { databaseUrl: '', redisUrl: '' });
  try {
    return await read(core);
  } finally {
    await core.close();
  }
}
