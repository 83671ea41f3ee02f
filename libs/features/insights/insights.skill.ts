import { Injectable } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import { type Caller, chatOf, type Operation, type PromptContext, type Skill, type Transfer } from '#skill';
import { Disputes } from './disputes.js';
import { Inspector } from './inspector.js';
import { InsightPrompt } from './prompt.js';
import { Remember } from './remember.js';
import { ConsolidationRuns } from './runs.js';
import { SharingCard } from './sharing-card.js';
import { InsightTransfer } from './transfer.js';
import { Unlearning } from './unlearning.js';

@Injectable()
export class InsightsSkill implements Skill {
  readonly name = 'insights';
  readonly host = 'consolidator';
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];
  readonly transfers: Transfer[];

  constructor(
    private readonly prompt: InsightPrompt,
    remember: Remember,
    inspector: Inspector,
    runs: ConsolidationRuns,
    card: SharingCard,
    disputes: Disputes,
    transfer: InsightTransfer,
    readonly lifecycle: Unlearning,
  ) {
    this.operations = [...remember.operations, ...inspector.operations, ...runs.operations, card.operation];
    this.approvalKinds = [disputes.kind];
    this.transfers = [transfer];
  }

  context(caller: Caller): Promise<PromptContext | undefined> {
    const { bot, chatId } = chatOf(caller);
    return this.prompt.in({ bot: bot.name, chatId });
  }
}
