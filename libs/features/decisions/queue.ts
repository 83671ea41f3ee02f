import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, describeStatus, editableTextOf, findApproval, labelsOf, listApprovals } from '#approvals';
import { Bots } from '#bots';
import { type Approval, ApprovalStatus, PostStatus, type Tx } from '#db';
import { Refusal } from '#errors';
import { findPosts, isOnItsWay, postIn, type StoredPost } from '#posts';
import { chatOf, defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { listAudit } from './audit.js';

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
  delivery: z.enum(PostStatus).nullable().describe('What has become of its post, if it holds one'),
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

type ApprovalView = z.infer<typeof ApprovalView>;

const ApprovalRef = z.object({ id: z.uuid(), revision: z.int().optional() });
const OWNER = { role: 'owner' } as const;

/** The approval queue, for the API, the portal and a DM. */
@Injectable()
export class ApprovalQueue {
  constructor(
    private readonly approvals: Approvals,
    private readonly bots: Bots,
  ) {}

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
        return pageOf(await this.views(db, rows), limit, ({ id }) => id);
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
        return this.view(db, approval);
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
      run: async (change, caller) => this.view(caller.db, await this.approvals.edit(caller.db, change, caller)),
    }),
    listAudit,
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
      run: async (seen, caller) =>
        this.view(caller.db, await this.approvals.decide(caller.db, { ...seen, decision }, caller)),
    });
  }

  private async view(db: Tx, approval: Approval): Promise<ApprovalView> {
    const [view] = await this.views(db, [approval]);
    return view as ApprovalView;
  }

  private async views(db: Tx, approvals: Approval[]): Promise<ApprovalView[]> {
    const posts = await findPosts(db, { ids: approvals.flatMap(({ payload }) => postIn(payload)?.id ?? []) });
    return Promise.all(
      approvals.map(async (approval) => {
        const kind = this.approvals.kind(approval.kind);
        const postId = postIn(approval.payload)?.id;
        const post = posts.find(({ id }) => id === postId);
        return {
          ...approval,
          summary: await this.summarise(approval, post),
          delivery: post?.status ?? null,
          labels: labelsOf(approval, kind),
          editableText: editableTextOf(approval, kind) ?? null,
        };
      }),
    );
  }

  private async summarise(approval: Approval, post: StoredPost | undefined): Promise<string> {
    const isUnsent = post && (post.status === 'awaiting_approval' || isOnItsWay(post));
    if (approval.status !== 'approved' || !isUnsent) return describeStatus(approval);
    const isHeld = postIn(approval.payload)?.unprompted && (await this.bots.status(post.bot)) === 'paused';
    const why = isHeld ? `It waits until ${post.bot} is resumed.` : 'It is sent as soon as the chat accepts it.';
    return `Approved by ${approval.decidedBy}, and not delivered yet. ${why}`;
  }
}
