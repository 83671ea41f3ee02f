import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { People, type Place, PLAYGROUND_OWNER } from '#bots';
import { defineJob, handleJob, Jobs } from '#bus';
import type { Service } from '#config';
import { type Approval, asJson, Db, newId, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import { Posts } from '#posts';
import { findSecret, redactSecrets } from '#secrets';
import { cardOf, describeStatus, isInDoubt, MAY_BE_DECIDED } from './card.js';
import type { Actor, ApprovalKind } from './kind.js';
import { type ApprovalEvent, TRANSITIONS } from './transitions.js';

export interface ApprovalRequest {
  bot: string;
  /** Asking again with the same key answers with the first approval. */
  key?: string;
  expiresAt?: Date;
  /** Where the request came from. One from the playground shows its card there, and never on Telegram. */
  origin?: Place;
  /** Who gets a card: the owner or deputy by DM, the place of origin, both, or nobody (it waits in the queue). */
  cards?: 'owner' | 'origin' | 'both' | 'none';
  /** The card quotes a private chat, so it is kept from a deputy. */
  isPrivate?: boolean;
}

export interface Decision {
  id: string;
  decision: 'approve' | 'reject' | 'retry';
  /** The revision that the decider saw. `latest` is for one who names the subject itself, and not a card. */
  revision?: number | 'latest';
  reason?: string;
}

const FLEET: Actor = { name: 'the fleet', roles: new Set(), via: 'job' };
const ById = z.object({ id: z.uuid() });
const actJob = (host: Service) => defineJob({ name: `approvals.act.${host}`, host, payload: ById });
const EXPIRE = defineJob({ name: 'approvals.expire', host: 'guardrail', payload: ById });

function contentOf<Payload>(kind: ApprovalKind<Payload>, payload: Payload) {
  return { payload: asJson(payload), ...kind.card(payload) };
}

/** The one approval machine. Every change takes the row's lock, so the first decision wins. */
@Injectable()
export class Approvals {
  private readonly kinds = new Map<string, ApprovalKind>();

  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly people: People,
  ) {
    jobs.register(handleJob(EXPIRE, { run: ({ id }) => this.moveIfPossible(id, 'expire') }));
  }

  register(kind: ApprovalKind): void {
    if (this.kinds.has(kind.name)) throw new Error(`Approval kind ${kind.name} is registered twice.`);
    const hasWorker = [...this.kinds.values()].some(({ host }) => host === kind.host);
    this.kinds.set(kind.name, kind);
    if (hasWorker) return;
    this.jobs.register(
      handleJob(actJob(kind.host), {
        run: ({ id }, { signal }) => this.act(id, signal),
        giveUp: ({ id }, error) => this.moveIfPossible(id, 'fail', error),
      }),
    );
  }

  /** Selects the approvals that a deputy may see. */
  get openToDeputy(): Prisma.ApprovalWhereInput {
    const ownerOnly = [...this.kinds.values()].filter((kind) => kind.ownerOnly).map(({ name }) => name);
    return { kind: { notIn: ownerOnly }, isPrivate: false };
  }

  kind(name: string): ApprovalKind {
    const kind = this.kinds.get(name);
    if (!kind) throw new Error(`No approval kind is called ${name}.`);
    return kind;
  }

  request<Payload>(
    within: Tx,
    kind: ApprovalKind<Payload>,
    payload: Payload,
    request: ApprovalRequest,
  ): Promise<Approval> {
    const { bot, key, expiresAt, origin, isPrivate, cards = 'owner' } = request;
    return this.db.transact(async (tx) => {
      const chat = origin && (await tx.chat.findUnique({ where: { id: origin.chatId } }));
      const inPlayground = chat?.channel === 'playground';
      const data = {
        id: newId(),
        key,
        kind: kind.name,
        bot,
        ...contentOf(kind, payload),
        inPlayground,
        isPrivate,
        expiresAt,
      };
      const [approval] = await tx.approval.createManyAndReturn({ data, skipDuplicates: true });
      if (!approval) return tx.approval.findUniqueOrThrow({ where: { key } });
      if (expiresAt) await this.jobs.add(tx, EXPIRE, { id: approval.id }, { dueAt: expiresAt });
      if (cards === 'none') return approval;

      if (origin && (cards !== 'owner' || inPlayground)) await this.show(tx, approval.id, { bot, ...origin });
      if (cards !== 'origin' && !inPlayground) {
        const deputy = kind.ownerOnly || isPrivate ? undefined : await this.people.deputy(tx);
        await this.show(tx, approval.id, {
          userId: deputy ?? (await this.people.fleet(tx)).ownerId ?? PLAYGROUND_OWNER,
        });
      }
      return approval;
    }, within);
  }

  /** Puts many in the queue at once, with no cards. The caller chooses their ids. */
  async enqueue<Payload>(
    tx: Tx,
    kind: ApprovalKind<Payload>,
    items: { id: string; payload: Payload }[],
    { bot, expiresAt }: { bot: string; expiresAt: Date },
  ): Promise<void> {
    const data = items.map(({ id, payload }) => ({ id, kind: kind.name, bot, ...contentOf(kind, payload), expiresAt }));
    await tx.approval.createMany({ data });
    await this.jobs.addAll(
      tx,
      EXPIRE,
      items.map(({ id }) => ({ payload: { id }, dueAt: expiresAt })),
    );
  }

  /** Brings what a card says around its subject up to date. It is no edit: cards that are out stay valid. */
  async refresh<Payload>(tx: Tx, kind: ApprovalKind<Payload>, id: string, payload: Payload): Promise<void> {
    await tx.approval.update({ where: { id }, data: contentOf(kind, payload) });
  }

  /** Posts one more copy of the card, in a chat or a person's DM. Every copy follows the approval from then on. */
  show(within: Tx, id: string, to: (Place & { bot: string }) | { userId: string }): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.lock(tx, id);
      const content = cardOf(approval, this.kind(approval.kind));
      const cardId =
        'userId' in to
          ? await this.posts.tell(tx, to.userId, content)
          : await this.posts.submit(tx, { bot: to.bot, chatId: to.chatId, topic: to.topic, content });
      if (cardId) await tx.approval.update({ where: { id }, data: { cardIds: { push: cardId } } });
    }, within);
  }

  decide(within: Tx, { id, decision, revision, reason }: Decision, actor: Actor): Promise<Approval> {
    return this.db.transact(async (tx) => {
      const approval = await this.lockFor(tx, id, actor, revision);
      const notes = [decision === 'reject' && this.kind(approval.kind).rejection, reason && redactSecrets(reason)];
      const result = notes.filter(Boolean).join(' ') || null;
      return this.move(tx, approval, decision, actor, { decidedBy: actor.name, result, mayBeDecided: false });
    }, within);
  }

  edit(
    within: Tx,
    { id, revision, text }: { id: string; revision?: number; text: string },
    actor: Actor,
  ): Promise<Approval> {
    return this.db.transact(async (tx) => {
      const approval = await this.lockFor(tx, id, actor, revision);
      const kind = this.kind(approval.kind);
      if (!kind.editing) throw new Refusal('This kind of approval cannot be edited.');
      const secret = findSecret(text);
      if (secret) throw new Refusal(`That text holds a secret (${secret}). Take it out first.`);
      const payload = kind.editing.change(kind.payload.parse(approval.payload), text);
      return this.move(tx, approval, 'edit', actor, {
        ...contentOf(kind, payload),
        revision: { increment: 1 },
      });
    }, within);
  }

  /** Closes a pending approval whose subject has gone. */
  withdraw(within: Tx, id: string, reason: string): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.lock(tx, id);
      if (TRANSITIONS[approval.status].reject)
        await this.move(tx, approval, 'reject', FLEET, { decidedBy: FLEET.name, result: reason });
    }, within);
  }

  /** Deletes approvals whose words must not be kept, with their log and their jobs, and empties their cards. */
  async erase(tx: Tx, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const erased = await tx.$queryRaw<{ cardIds: string[]; status: string }[]>`
      WITH jobs AS (DELETE FROM "Work" WHERE message ->> 'job' LIKE 'approvals.%' AND message -> 'payload' ->> 'id' = ANY (${ids}))
      DELETE FROM "Approval" WHERE id = ANY (${ids}::uuid[]) RETURNING "cardIds", status::text`;
    const content = { text: 'This has been forgotten.', source: 'code' } as const;
    await tx.post.updateMany({ where: { id: { in: erased.flatMap(({ cardIds }) => cardIds) } }, data: { content } });
    for (const { cardIds } of erased.filter(({ status }) => status === 'pending'))
      for (const cardId of cardIds) await this.posts.edit(tx, cardId, content);
  }

  async mayDecide(tx: Tx, approval: Approval, actor: Actor): Promise<boolean> {
    const kind = this.kind(approval.kind);
    if (actor.roles.has('owner') || kind.mayDecide?.(kind.payload.parse(approval.payload), actor)) return true;
    if (kind.ownerOnly || approval.isPrivate) return false;
    return actor.userId !== undefined && actor.userId === (await this.people.deputy(tx));
  }

  private async act(id: string, signal: AbortSignal): Promise<void> {
    const approval = await this.db.approval.findUniqueOrThrow({ where: { id } });
    if (approval.status !== 'approved') return;
    const kind = this.kind(approval.kind);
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

  private moveIfPossible(id: string, event: ApprovalEvent, result?: string): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.lock(tx, id);
      if (TRANSITIONS[approval.status][event]) await this.move(tx, approval, event, FLEET, { result });
    });
  }

  private async move(
    tx: Tx,
    from: Approval,
    event: ApprovalEvent,
    actor: Actor,
    data: Prisma.ApprovalUpdateInput,
  ): Promise<Approval> {
    const status = TRANSITIONS[from.status][event];
    if (!status)
      throw new Refusal(
        from.status === 'pending' ? 'That is still waiting for a decision.' : describeStatus(from),
        'conflict',
      );
    const note = typeof data.result === 'string' ? data.result : null;
    const entry = { event, actorId: actor.userId, actorName: actor.name, via: actor.via, note };
    const approval = await tx.approval.update({
      where: { id: from.id },
      data: { ...data, status, events: { create: entry } },
    });

    const kind = this.kind(approval.kind);
    if (status === 'approved') await this.jobs.add(tx, actJob(kind.host), { id: approval.id });
    if (status === 'rejected' || status === 'expired')
      await kind.closed?.(tx, kind.payload.parse(approval.payload), approval);
    await this.redraw(tx, approval);
    return approval;
  }

  private async redraw(tx: Tx, approval: Approval): Promise<void> {
    const content = cardOf(approval, this.kind(approval.kind));
    for (const cardId of approval.cardIds) await this.posts.edit(tx, cardId, content);
  }

  private async lockFor(tx: Tx, id: string, actor: Actor, revision: Decision['revision']): Promise<Approval> {
    const approval = await this.lock(tx, id);
    if (!(await this.mayDecide(tx, approval, actor))) throw new Refusal('That is not yours to decide.', 'forbidden');
    if (approval.status === 'pending' && approval.expiresAt && approval.expiresAt <= new Date()) {
      // Apart from `tx`, which the refusal rolls back. Its own job may be far down a backlog.
      await this.jobs.add(this.db, EXPIRE, { id });
      throw new Refusal(describeStatus({ ...approval, status: 'expired' }), 'conflict');
    }
    if (revision === 'latest' || revision === approval.revision) return approval;
    if (isInDoubt(approval)) {
      // Only now, because a card that nobody taps may be showing the decision that the backup lacks.
      await this.redraw(this.db, approval);
      throw new Refusal(`${MAY_BE_DECIDED} Read it again, then decide on its new revision.`, 'conflict');
    }
    if (revision === undefined) return approval;
    throw new Refusal('It was edited after you saw it. Read it again, then decide.', 'conflict');
  }

  private async lock(tx: Tx, id: string): Promise<Approval> {
    await tx.$executeRaw`SELECT FROM "Approval" WHERE id = ${id}::uuid FOR UPDATE`;
    const approval = await tx.approval.findUnique({ where: { id } });
    if (!approval) throw new Refusal('There is no such approval.', 'not_found');
    return approval;
  }
}
