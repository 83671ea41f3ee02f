import 'reflect-metadata';
import { type DynamicModule, type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Bots, Breaker, Limits, People, Personas, BotContexts, TelegramClients } from '#bots';
import { Presence, RedisLink } from '#bus';
import { CATALOG } from '#catalog';
import { Log, Settings } from '#config';
import { Db, migrate } from '#db';
import { Models } from '#models';
import { type Servers, withServers } from '#servers';
import { CommandRunner, Intake, Skills, Unanswered } from '#skill';

/** With the catalog and all that they inject, these are the providers that a process's services share. */
const CORE: Type[] = [
  Breaker,
  CommandRunner,
  Intake,
  Limits,
  Models,
  Personas,
  Presence,
  BotContexts,
  TelegramClients,
  Unanswered,
];

@Module({})
class CoreModule {}

function withDependencies(classes: Type[], found = new Set<Type>()): Set<Type> {
  for (const provider of classes.filter((candidate) => !found.has(candidate))) {
    found.add(provider);
    withDependencies((Reflect.getMetadata('design:paramtypes', provider) ?? []) as Type[], found);
  }
  return found;
}

/** One pool, one bus and one instance of each skill, however many services the process runs. */
export class Core {
  private constructor(
    private readonly context: INestApplicationContext,
    private readonly classes: Type[],
  ) {}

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
  static async assemble(settings: Settings, { databaseUrl, redisUrl }: Omit<Servers, 'stop'>): Promise<Core> {
    const given = new Map<Type, unknown>([
      [Settings, settings],
      [Log, new Log(settings.values.LOG_LEVEL)],
      [Db, new Db(databaseUrl)],
      [RedisLink, new RedisLink(redisUrl)],
    ]);
    const classes = [...withDependencies([...given.keys(), ...CORE, ...CATALOG])];
    const providers = classes.map((provide) =>
      given.has(provide) ? { provide, useValue: given.get(provide) } : provide,
    );
    const context = await NestFactory.createApplicationContext(
      { module: CoreModule, providers },
      { logger: false, abortOnError: false },
    );

    const core = new Core(context, classes);
    core.get(Skills).register(CATALOG.map((skill) => core.get(skill)));
    return core;
  }

  get<Provider>(type: Type<Provider>): Provider {
    return this.context.get(type);
  }

  /** Gives a service's application the shared instances. They have no lifecycle hooks, which would run once per service. */
  asModule(): DynamicModule {
    const providers = this.classes.map((provide) => ({ provide, useValue: this.get<unknown>(provide) }));
    return { module: CoreModule, global: true, providers, exports: this.classes };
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
