import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, handleJob, Jobs } from '#bus';
import type { Service } from '#config';
import { type Approval, Db, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import { Posts } from '#posts';
import { cardOf, describeStatus } from './card.js';
import { KindRegistry } from './kind-registry.js';
import type { Actor } from './kind.js';
import { type ApprovalEvent, TRANSITIONS } from './transitions.js';

/** The actor in the audit log when no person acted. */
export const FLEET: Actor = { name: 'the fleet', roles: new Set(), via: 'job' };
const ById = z.object({ id: z.uuid() });
export const actJob = (host: Service) => defineJob({ name: `approvals.act.${host}`, host, payload: ById });
export const EXPIRE_JOB = defineJob({ name: 'approvals.expire', host: 'guardrail', payload: ById });

/** Changes an approval's status, logs the change and updates its cards. Every change locks the row, so the first decision wins. */
@Injectable()
export class ApprovalStateMachine {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly kinds: KindRegistry,
  ) {
    jobs.register(handleJob(EXPIRE_JOB, { run: ({ id }) => this.moveIfPossible(id, 'expire') }));
  }

  async lock(tx: Tx, id: string): Promise<Approval> {
    await tx.$executeRaw`SELECT FROM "Approval" WHERE id = ${id}::uuid FOR UPDATE`;
    const approval = await tx.approval.findUnique({ where: { id } });
    if (!approval) throw new Refusal('There is no such approval.', 'not_found');
    return approval;
  }

  moveIfPossible(id: string, event: ApprovalEvent, result?: string): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.lock(tx, id);
      if (TRANSITIONS[approval.status][event]) await this.move(tx, approval, event, FLEET, { result });
    });
  }

  async move(
    tx: Tx,
    from: Approval,
    event: ApprovalEvent,
    actor: Actor,
    data: Prisma.ApprovalUpdateInput,
    edit?: { before: string; after: string },
  ): Promise<Approval> {
    const status = TRANSITIONS[from.status][event];
    if (!status)
      throw new Refusal(
        from.status === 'pending' ? 'That is still waiting for a decision.' : describeStatus(from),
        'conflict',
      );
    const note = typeof data.result === 'string' ? data.result : null;
    const entry = { event, actorId: actor.userId, actorName: actor.name, via: actor.via, note, ...edit };
    const approval = await tx.approval.update({
      where: { id: from.id },
      data: { ...data, status, events: { create: entry } },
    });

    const kind = this.kinds.get(approval.kind);
    if (status === 'approved') await this.jobs.add(tx, actJob(kind.host), { id: approval.id });
    if (status === 'rejected' || status === 'expired')
      await kind.closed?.(tx, kind.payload.parse(approval.payload), approval);
    await this.redraw(tx, approval);
    return approval;
  }

  async redraw(tx: Tx, approval: Approval): Promise<void> {
    const content = cardOf(approval, this.kinds.get(approval.kind));
    for (const cardId of approval.cardIds) await this.posts.edit(tx, cardId, content);
  }

  /** Runs an approved action, and records its result. An error that is no Refusal is left to the job to retry. */
  async act(id: string, signal: AbortSignal): Promise<void> {
    const approval = await this.db.approval.findUniqueOrThrow({ where: { id } });
    if (approval.status !== 'approved') return;
    const kind = this.kinds.get(approval.kind);
    const payload = kind.payload.parse(approval.payload);
    try {
      const performed = await kind.perform?.(payload, approval, signal);
      await this.db.transact(async (tx) => {
        const current = await this.lock(tx, id);
        if (current.status !== 'approved') return;
        await this.move(tx, current, 'succeed', FLEET, {
          result: (await kind.apply?.(tx, payload, current)) ?? performed,
        });
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await this.moveIfPossible(id, 'fail', error.message);
    }
  }
}
