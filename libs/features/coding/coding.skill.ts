import { Module } from '@nestjs/common';
import { z } from 'zod';
import type { ApprovalKind } from '#approvals';
import { Bots } from '#bots';
import { type Finding, Settings } from '#config';
import { GitHubModule } from '#features/github';
import { defineOperation, type Operation, type Skill } from '#skill';
import { CodingRuns } from './coding-runs.js';
import { CodingSettings } from './coding-settings.js';
import { CodingLifecycle } from './lifecycle.js';
import { LISTINGS } from './listings.js';
import { Orders } from './orders.js';
import { isSmallTalk } from './phrases.js';
import { CodingRequests } from './requests.js';
import { WorkflowApproval } from './workflow-approval.js';

/** A bot that does not chat gives this hint when no phrase matches, so that the member still gets an answer. */
const hint = (bots: Bots) =>
  defineOperation({
    name: 'coding.hint',
    description: 'Explain how to ask for a change',
    input: z.object({}),
    access: {},
    command: {
      name: 'coding',
      hidden: true,
      phrase: (text, { bot }) => (bots.get(bot).triggers.chat === 'nobody' && !isSmallTalk(text) ? '' : undefined),
    },
    run: () =>
      Promise.resolve(
        'I started nothing. To ask for a change, begin with what to do, such as "fix…" or "add…", or use /spawn <task>.',
      ),
  });

@Module({
  imports: [GitHubModule],
  providers: [CodingLifecycle, CodingRequests, CodingRuns, CodingSettings, Orders, WorkflowApproval],
  exports: [CodingRuns, CodingSettings, WorkflowApproval],
})
export class CodingSkill implements Skill {
  readonly name = 'coding';
  readonly host = 'devz-dispatcher';
  readonly workers = async () => (await import('./workers.js')).CodingWorkers;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];

  constructor(
    requests: CodingRequests,
    orders: Orders,
    workflows: WorkflowApproval,
    bots: Bots,
    readonly lifecycle: CodingLifecycle,
    private readonly settings: CodingSettings,
    private readonly fleet: Settings,
  ) {
    this.operations = [...requests.operations, ...LISTINGS, ...orders.operations, hint(bots)];
    this.approvalKinds = [workflows.kind];
  }

  async doctor(): Promise<Finding[]> {
    return (await import('./diagnose.js')).diagnoseCoding(this.settings, this.fleet.home);
  }
}
