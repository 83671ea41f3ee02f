import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { INJECTABLE_WATERMARK } from '@nestjs/common/constants.js';
import { ApprovalsModule } from '#approvals';
import { BotsModule } from '#bots';
import { BusModule, RedisLink } from '#bus';
import { CATALOG, CHANNELS, PRESET, PROVIDERS } from '#catalog';
import { ChannelModule } from '#channel';
import { Log, Preset, Settings } from '#config';
import { ConversationsModule } from '#conversations';
import { Db } from '#db';
import { ModelsModule, ProvidersModule } from '#models';
import { PostsModule } from '#posts';
import { RecordsModule } from '#records';
import type { Servers } from '#servers';
import { SkillModule } from '#skill';
import { Clock } from '#time';

/** A skill with no services of its own is a plain provider. Any other is a module. */
const isProvider = (skill: Type) => Reflect.hasOwnMetadata(INJECTABLE_WATERMARK, skill);

/** The core and the catalog. A process has one instance of it, which all of its services share. */
@Module({
  imports: [
    ApprovalsModule,
    BotsModule,
    BusModule,
    ChannelModule,
    ConversationsModule,
    ModelsModule,
    PostsModule,
    ProvidersModule.of(PROVIDERS),
    RecordsModule,
    SkillModule,
    ...CHANNELS,
    ...CATALOG.filter((skill) => !isProvider(skill)),
  ],
  providers: CATALOG.filter(isProvider),
})
export class FleetModule {
  static on(settings: Settings, { databaseUrl, redisUrl }: Omit<Servers, 'stop'>, preset = PRESET): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Preset, useValue: preset },
      { provide: Clock, useValue: new Clock() },
      { provide: Log, useValue: new Log(settings.values.LOG_LEVEL) },
      { provide: Db, useValue: new Db(databaseUrl) },
      { provide: RedisLink, useValue: new RedisLink(redisUrl) },
    ];
    return { module: FleetModule, global: true, providers, exports: providers };
  }
}
