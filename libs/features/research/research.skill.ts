import { Injectable } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Operation, Skill } from '#skill';
import { Digests } from './digests.js';
import { ResearchLifecycle } from './lifecycle.js';
import { listRuns, showRun } from './listings.js';
import { ResearchRequests } from './requests.js';
import { Runner } from './runner.js';
import { ResearchRuns } from './runs.js';
import { UpdateProposals } from './update-proposals.js';

/** Reports on request. Every bot has it, so that it works in any allowed group. */
@Injectable()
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
