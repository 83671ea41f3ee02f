import { Module } from '@nestjs/common';
import { z } from 'zod';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import { FarcasterSkill } from '#features/farcaster';
import { GitHubModule } from '#features/github';
import { ScheduleSkill } from '#features/schedule';
import { lookUp, Records } from '#records';
import { defineOperation, type Operation, type Skill } from '#skill';
import { BattlePosts } from './battle-posts.js';
import { BattleCalendar } from './calendar.js';
import { ARTISTS, BATTLES } from './collections.js';
import { CodeRepository, CodeRepositoryOptions } from './code-repository.js';
import { BattlePromotion } from './promotion.js';

/** Plans music battles: the calendar, the artist queue, and the posts that lead up to each. */
@Module({
  imports: [FarcasterSkill, GitHubModule, ScheduleSkill],
  providers: [BattleCalendar, BattlePosts, CodeRepository, BattlePromotion],
})
export class BattlesSkill implements Skill {
  readonly name = 'battles';
  readonly host = 'responder';
  readonly options = CodeRepositoryOptions;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];
  readonly jobs: JobHandler[];

  constructor(
    records: Records,
    calendar: BattleCalendar,
    posts: BattlePosts,
    promotion: BattlePromotion,
    repository: CodeRepository,
  ) {
    this.approvalKinds = [posts.announcement, posts.hype];
    this.jobs = [promotion.job];
    this.operations = [
      ...calendar.operations,
      ...promotion.operations,
      ...records.declare(BATTLES, { onChange: (tx, changes) => posts.follow(tx, changes) }),
      defineOperation({
        name: 'artists.queue',
        description: 'Show the artists who wait for a battle, with contract and readiness',
        input: z.object({}),
        access: {},
        command: { name: 'artist queue' },
        run: (_, caller) => lookUp(records.in(caller, ARTISTS)),
        render: (result) => result,
      }),
      ...records.declare(ARTISTS),
      ...repository.operations,
    ];
  }
}
