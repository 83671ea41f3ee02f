import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, auditLog, describeStatus, editableTextOf, findApproval, labelsOf, listApprovals } from '#approvals';
import { type Approval, ApprovalStatus } from '#db';
import { Refusal } from '#errors';
import { chatOf, defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';

const CARDS_AT_ONCE = 5;

const ApprovalView = z.object({
  id: z.uuid(),
  kind: z.string(),
  bot: z.string(),
  title: z.string(),
  body: z.string(),
  status: z.enum(ApprovalStatus),
  /** Who decided and what happened, as the card says it. */
  summary: z.string(),
  labels: z.object({ approve: z.string(), reject: z.string() }).describe('What each decision means for this kind'),
  inPlayground: z.boolean(),
  revision: z.int(),
  mayBeDecided: z.boolean().describe('It came back from a backup, so a decision must name its `revision`'),
  /** The text to edit, while that is possible. */
  editableText: z.string().nullable(),
  decidedBy: z.string().nullable(),
  result: z.string().nullable(),
  expiresAt: z.date().nullable(),
  createdAt: z.date(),
});

const AuditEntry = z.object({
  id: z.int(),
  approvalId: z.uuid(),
  title: z.string(),
  event: z.string(),
  actorId: z.string().nullable(),
  actorName: z.string(),
  via: z.string(),
  note: z.string().nullable(),
  at: z.date(),
});

const ApprovalRef = z.object({ id: z.uuid(), revision: z.int().optional() });
const OWNER = { role: 'owner' } as const;

/** The approval queue, for the API, the portal and a DM. */
@Injectable()
export class ApprovalQueue {
  constructor(private readonly approvals: Approvals) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'approvals.list',
      description: 'List approvals, newest first',
      input: PageQuery.extend({
        cursor: z.uuid().optional(),
        status: z.enum(ApprovalStatus).optional(),
        kind: z.string().optional(),
      }),
      output: paged(ApprovalView),
      access: OWNER,
      admin: 'GET approvals',
      run: async ({ cursor, limit, ...filters }, { db }) => {
        const rows = await listApprovals(db, { ...filters, cursor, take: limit + 1 });
        return pageOf(
          rows.map((row) => this.view(row)),
          limit,
          ({ id }) => id,
        );
      },
    }),
    defineOperation({
      name: 'approvals.get',
      description: 'Read one approval',
      input: z.object({ id: z.uuid() }),
      output: ApprovalView,
      access: OWNER,
      admin: 'GET approvals/:id',
      run: async ({ id }, { db }) => {
        const approval = await findApproval(db, { id });
        if (!approval) throw new Refusal('There is no such approval.', 'not_found');
        return this.view(approval);
      },
    }),
    this.decision('approve', 'Approve it; with `revision`, only as you saw it'),
    this.decision('reject', 'Reject it, or give up on its failed action'),
    this.decision('retry', 'Run its failed action again'),
    defineOperation({
      name: 'approvals.edit',
      description: "Change a pending draft's text",
      input: ApprovalRef.extend({ text: z.string().trim().min(1).max(16_000) }),
      output: ApprovalView,
      access: OWNER,
      writes: true,
      admin: 'POST approvals/:id/edit',
      run: async (change, caller) => this.view(await this.approvals.edit(caller.db, change, caller)),
    }),
    defineOperation({
      name: 'approvals.audit',
      description: 'List decisions and their results, newest first',
      input: PageQuery.extend({
        cursor: z.coerce.number().pipe(z.int32()).optional(),
        approvalId: z.uuid().optional(),
      }),
      output: paged(AuditEntry),
      access: OWNER,
      admin: 'GET audit',
      run: async ({ cursor, limit, approvalId }, { db }) => {
        const entries = await auditLog(db, { approvalId, cursor, take: limit + 1 });
        return pageOf(entries, limit, ({ id }) => String(id));
      },
    }),
    defineOperation({
      name: 'approvals.show',
      description: 'Show the oldest cards that wait for you',
      input: z.object({}),
      access: { role: 'deputy', chat: 'dm' },
      writes: true,
      command: { name: 'approvals', control: true },
      run: async (_, caller) => {
        const { bot, chat, chatId, topic } = chatOf(caller);
        const reader = { isOwner: caller.roles.has('owner'), inPlayground: chat.sandbox };
        const { ids, count } = await this.approvals.waitingFor(caller.db, reader, CARDS_AT_ONCE);
        for (const id of ids) await this.approvals.show(caller.db, id, { bot: bot.name, chatId, topic });
        return count === 0 ? 'Nothing is waiting for you.' : `Waiting for you: ${count}. The oldest follow.`;
      },
    }),
  ];

  private decision(decision: 'approve' | 'reject' | 'retry', description: string): Operation {
    return defineOperation({
      name: `approvals.${decision}`,
      description,
      input: ApprovalRef.extend({ reason: z.string().max(1000).optional() }),
      output: ApprovalView,
      access: OWNER,
      writes: true,
      admin: `POST approvals/:id/${decision}`,
      run: async (seen, caller) => this.view(await this.approvals.decide(caller.db, { ...seen, decision }, caller)),
    });
  }

  private view(approval: Approval): z.infer<typeof ApprovalView> {
    const kind = this.approvals.kind(approval.kind);

    return {
      ...approval,
      summary: describeStatus(approval),
      labels: labelsOf(approval, kind),
      editableText: editableTextOf(approval, kind) ?? null,
    };
  }
}
