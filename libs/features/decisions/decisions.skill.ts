import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type ApprovalKind, Approvals, DECIDE_OPERATION, PostApproval, readDecision } from '#approvals';
import { defineOperation, type Operation, type Skill } from '#skill';
import { ToolConfirmation } from './tool-confirmation.js';

@Injectable()
export class DecisionsSkill implements Skill {
  readonly name = 'decisions';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly approvalKinds: ApprovalKind[];

  constructor(
    private readonly approvals: Approvals,
    posts: PostApproval,
    tools: ToolConfirmation,
  ) {
    this.approvalKinds = [posts.kind, tools.kind];
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: DECIDE_OPERATION,
      description: 'Decide an approval from its card',
      input: z.object({ id: z.uuid(), revision: z.int(), decision: z.enum(['approve', 'reject', 'retry']) }),
      // Each kind says who may decide it.
      access: { personal: true },
      writes: true,
      readReply: readDecision,
      run: (decision, caller) => this.approvals.decide(caller.db, decision, caller),
      render: ({ status }) => (status === 'rejected' ? 'Rejected.' : 'Approved.'),
    }),
  ];
}
