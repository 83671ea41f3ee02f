import { Module } from '@nestjs/common';
import type { JobHandler } from '#bus';
import { FarcasterSkill } from '#features/farcaster';
import { ScheduleSkill } from '#features/schedule';
import type { Caller, Operation, PromptContext, Skill } from '#skill';
import { ActivationPosts } from './activation-posts.js';
import { Ideas } from './ideas.js';
import { Leaderboard } from './leaderboard.js';
import { MagnetRecords } from './magnet-records.js';
import { MagnetOptions, WeeklyIdeas } from './weekly-ideas.js';

/** Promotes what the owner makes on Magnetiq, and thinks up more. It never reaches Magnetiq, which has no API. */
@Module({
  imports: [FarcasterSkill, ScheduleSkill],
  providers: [ActivationPosts, Ideas, Leaderboard, MagnetRecords, WeeklyIdeas],
})
export class MagnetsSkill implements Skill {
  readonly name = 'magnets';
  readonly host = 'responder';
  readonly options = MagnetOptions;
  readonly operations: Operation[];
  readonly jobs: JobHandler[];

  constructor(
    private readonly ideas: Ideas,
    magnets: MagnetRecords,
    leaderboard: Leaderboard,
    posts: ActivationPosts,
    weekly: WeeklyIdeas,
  ) {
    this.operations = [ideas, magnets, leaderboard].flatMap(({ operations }) => operations);
    this.jobs = [posts.job, ...weekly.jobs];
  }

  context(caller: Caller): Promise<PromptContext | undefined> {
    return this.ideas.context(caller);
  }
}
