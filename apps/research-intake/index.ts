import { Injectable, Module, type OnApplicationBootstrap } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Db } from '#db';
import { Watch } from '#features/feeds';
import { hostsCommands } from '#skill';

/** A restart often follows a change to the feed file or the mail settings, which should not wait for the hour. */
@Injectable()
class FirstRound implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly watch: Watch,
  ) {}

  onApplicationBootstrap(): Promise<void> {
    return this.watch.request(this.db);
  }
}

@Module({ controllers: [hostsCommands('research-intake')], providers: [FirstRound] })
class ResearchIntakeModule {}

export const service: ServiceApp = { module: ResearchIntakeModule };
