import { Module } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import {
  type Caller,
  chatOf,
  type Operation,
  type PromptContext,
  type Skill,
  type ToneQuestion,
  type Transfer,
} from '#skill';
import { Candidates } from './candidates.js';
import { Disputes } from './disputes.js';
import { InsightOperations } from './insight-operations.js';
import { InsightPrompt } from './prompt.js';
import { OutdatedReplies } from './outdated-replies.js';
import { Remember } from './remember.js';
import { ConsolidationRuns } from './runs.js';
import { SharingCard } from './sharing-card.js';
import { InsightTransfer } from './transfer.js';
import { InsightsLifecycle } from './lifecycle.js';

@Module({
  providers: [
    Candidates,
    ConsolidationRuns,
    Disputes,
    InsightPrompt,
    InsightTransfer,
    InsightOperations,
    OutdatedReplies,
    Remember,
    SharingCard,
    InsightsLifecycle,
  ],
  exports: [Candidates, ConsolidationRuns, Disputes, InsightTransfer, SharingCard],
})
export class InsightsSkill implements Skill {
  readonly name = 'insights';
  readonly host = 'consolidator';
  readonly workers = async () => (await import('./consolidation/workers.js')).InsightWorkers;
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];
  readonly transfers: Transfer[];
  readonly toneQuestion: ToneQuestion;

  constructor(
    private readonly prompt: InsightPrompt,
    candidates: Candidates,
    remember: Remember,
    insights: InsightOperations,
    runs: ConsolidationRuns,
    card: SharingCard,
    disputes: Disputes,
    transfer: InsightTransfer,
    readonly lifecycle: InsightsLifecycle,
  ) {
    this.operations = [...remember.operations, ...insights.operations, ...runs.operations, card.operation];
    this.approvalKinds = [disputes.kind];
    this.transfers = [transfer];
    this.toneQuestion = candidates.toneQuestion;
  }

  context(caller: Caller): Promise<PromptContext | undefined> {
    const { bot, chatId } = chatOf(caller);
    return this.prompt.in({ bot: bot.name, chatId });
  }
}
