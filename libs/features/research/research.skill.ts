import { Module } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import { GitHubModule } from '#features/github';
import { Spending } from '#models';
import type { FoundPassage, Operation, SearchQuery, Skill } from '#skill';
import { Leads } from './leads.js';
import { ResearchLifecycle } from './lifecycle.js';
import { researchListings } from './listings.js';
import { ReportSearch } from './report-search.js';
import { ResearchRequests } from './requests.js';
import { ResearchRuns } from './runs.js';
import { ResearchSettings } from './settings.js';

/** Reports on request. Every bot has it, so that it works in any allowed group. */
@Module({
  imports: [GitHubModule],
  providers: [Leads, ReportSearch, ResearchLifecycle, ResearchRequests, ResearchRuns, ResearchSettings],
  exports: [Leads, ResearchRuns, ResearchSettings],
})
export class ResearchSkill implements Skill {
  readonly name = 'research';
  readonly host = 'research-intake';
  readonly workers = async () => (await import('./workers.js')).ResearchWorkers;
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];

  constructor(
    requests: ResearchRequests,
    runs: ResearchRuns,
    spending: Spending,
    private readonly reports: ReportSearch,
    readonly lifecycle: ResearchLifecycle,
  ) {
    this.operations = [requests.operation, ...researchListings(spending)];
    this.approvalKinds = [runs.request, runs.update, runs.privateUpdate];
  }

  search(query: SearchQuery): Promise<FoundPassage[]> {
    return this.reports.find(query);
  }
}
