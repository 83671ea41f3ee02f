import { Module, type OnModuleInit } from '@nestjs/common';
import { Db } from '#db';
import { EpisodeWriter } from './graph/episode-writer.js';
import { Episodes } from './graph/episodes.js';
import { WebsiteDrain } from './intake/website-drain.js';
import { Authors } from './trust/authors.js';

@Module({ providers: [EpisodeWriter, WebsiteDrain] })
export class KnowledgeWorkers implements OnModuleInit {
  constructor(
    private readonly db: Db,
    private readonly authors: Authors,
    private readonly episodes: Episodes,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.authors.grantStewards(this.db);
    await this.episodes.catchUp(this.db);
  }
}
