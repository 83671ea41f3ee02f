import { Module } from '@nestjs/common';
import { z } from 'zod';
import {
  type ApprovalKind,
  Approvals,
  countWaitingApprovals,
  DECIDE_OPERATION,
  PostApproval,
  readDecision,
} from '#approvals';
import { Db } from '#db';
import { defineOperation, type Operation, type Skill, ToolConfirmation } from '#skill';
import { Away } from './away.js';
import { ApprovalQueue } from './queue.js';

const Card = z.object({ id: z.uuid(), revision: z.int() });
const Answer = z.union([
  Card.extend({ decision: z.enum(['approve', 'reject', 'retry']), reason: z.string().optional() }),
  Card.extend({ text: z.string().min(1) }),
]);

/** Besides a bare yes or no, a reply to a card can be `edit: <the new text>` or `reject: <the reason>`. */
export function readAnswer(reply: string) {
  const [, verb, rest] = /^(edit|reject)\s*[:：]\s*(\S[^]*)$/i.exec(reply) ?? [];
  if (!verb) return readDecision(reply);
  return verb.toLowerCase() === 'edit' ? { text: rest } : { decision: 'reject', reason: rest };
}

@Module({ providers: [ApprovalQueue, Away] })
export class DecisionsSkill implements Skill {
  readonly name = 'decisions';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly approvalKinds: ApprovalKind[];
  readonly operations: Operation[];

  constructor(
    private readonly db: Db,
    approvals: Approvals,
    queue: ApprovalQueue,
    away: Away,
    posts: PostApproval,
    tools: ToolConfirmation,
  ) {
    const decide = defineOperation({
      name: DECIDE_OPERATION,
      description: 'Decide an approval from its card',
      input: Answer,
      // Each kind says who may decide it.
      access: { personal: true },
      writes: true,
      readReply: readAnswer,
      run: (answer, caller) =>
        'text' in answer ? approvals.edit(caller.db, answer, caller) : approvals.decide(caller.db, answer, caller),
      render: ({ status }) =>
        status === 'pending'
          ? 'Edited. The card shows the new text.'
          : status === 'rejected'
            ? 'Rejected.'
            : 'Approved.',
    });
    this.approvalKinds = [posts.kind, tools.kind];
    this.operations = [decide, ...queue.operations, ...away.operations];
  }

  async waiting() {
    return { approvals: await countWaitingApprovals(this.db) };
  }
}
