import { type DynamicModule, Module } from '@nestjs/common';
import { Settings } from '#config';
import type { Provider, ProviderClass } from './provider.js';
import { Providers } from './providers.js';

@Module({})
export class ProvidersModule {
  /** Builds the catalog's providers, and offers them to every other module through `Providers`. */
  static of(classes: ProviderClass[]): DynamicModule {
    const registry = {
      provide: Providers,
      inject: [Settings, ...classes],
      useFactory: (settings: Settings, ...all: Provider[]) => new Providers(settings, all),
    };
    return { module: ProvidersModule, global: true, providers: [...classes, registry], exports: [Providers] };
  }
}
