import { Module } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import { GitHubModule } from '#features/github';
import type { Operation, Skill } from '#skill';
import { Digests } from './digests.js';
import { Headings } from './headings.js';
import { Library } from './library.js';
import { ResearchLifecycle } from './lifecycle.js';
import { listRuns, showRun } from './listings.js';
import { Matcher } from './matcher.js';
import { ResearchRequests } from './requests.js';
import { Researcher } from './researcher.js';
import { Runner } from './runner.js';
import { ResearchRuns } from './runs.js';
import { ResearchSettings } from './settings.js';
import { UpdateProposals } from './update-proposals.js';
import { WebSearch } from './web-search.js';

/** Reports on request. Every bot has it, so that it works in any allowed group. */
@Module({
  imports: [GitHubModule],
  providers: [
    Digests,
    Headings,
    Library,
    Matcher,
    ResearchLifecycle,
    ResearchRequests,
    ResearchRuns,
    ResearchSettings,
    Researcher,
    Runner,
    UpdateProposals,
    WebSearch,
  ],
  exports: [ResearchSettings, UpdateProposals],
})
export class ResearchSkill implements Skill {
  readonly name = 'research';
  readonly host = 'research-intake';
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];
  readonly jobs: JobHandler[];

  constructor(
    requests: ResearchRequests,
    runs: ResearchRuns,
    runner: Runner,
    digests: Digests,
    proposals: UpdateProposals,
    readonly lifecycle: ResearchLifecycle,
  ) {
    this.operations = [requests.operation, listRuns, showRun];
    this.approvalKinds = [runs.request, runs.update, runs.privateUpdate];
    this.jobs = [runner.job, digests.job, proposals.job];
  }
}
