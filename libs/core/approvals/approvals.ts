import { Injectable } from '@nestjs/common';
import { getChat, isPrivateChat, People, type Place, PLAYGROUND_OWNER } from '#bots';
import { eraseJobsAbout, handleJob, Jobs } from '#bus';
import { type Approval, asJson, Db, newId, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import { overwriteStoredPosts, Posts } from '#posts';
import { findSecret, redactSecrets } from '#secrets';
import { Clock } from '#time';
import { WAITS_FOR_DECISION } from './approval-queries.js';
import { cardOf, describeStatus, isInDoubt, MAY_BE_DECIDED } from './card.js';
import { KindRegistry } from './kind-registry.js';
import type { Actor, ApprovalKind } from './kind.js';
import { actJob, ApprovalStateMachine, EXPIRE_JOB, FLEET } from './state-machine.js';
import { TRANSITIONS } from './transitions.js';

export interface ApprovalRequest {
  bot: string;
  /** A second request with the same key returns the first approval. */
  key?: string;
  expiresAt?: Date;
  /** Where the request came from. One from the playground shows its card there, and never in a real chat. */
  origin?: Place;
  /** Who gets a card: the owner or deputy by DM, the place of origin, both, or nobody (it waits in the queue). */
  cards?: 'owner' | 'origin' | 'both' | 'none';
  /** Keeps the card from a deputy. By default, whether its origin is a private chat. */
  isPrivate?: boolean;
}

export interface Decision {
  id: string;
  decision: 'approve' | 'reject' | 'retry';
  /** The revision that the decider saw. Use `latest` when they named the subject in a command, and saw no card. */
  revision?: number | 'latest';
  reason?: string;
}

function contentOf<Payload>(kind: ApprovalKind<Payload>, payload: Payload) {
  return { payload: asJson(payload), ...kind.card(payload) };
}

/** Asks a person to approve something, and takes their decision. */
@Injectable()
export class Approvals {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly people: People,
    private readonly kinds: KindRegistry,
    private readonly machine: ApprovalStateMachine,
    private readonly clock: Clock,
  ) {}

  register(kind: ApprovalKind): void {
    const hasWorker = this.kinds.all.some(({ host }) => host === kind.host);
    this.kinds.add(kind);
    if (hasWorker) return;
    this.jobs.register(
      handleJob(actJob(kind.host), {
        run: ({ id }, { signal }) => this.machine.act(id, signal),
        giveUp: ({ id }, error) => this.machine.moveIfPossible(id, 'fail', error),
      }),
    );
  }

  /** Selects the approvals that a deputy may see. */
  private get openToDeputy(): Prisma.ApprovalWhereInput {
    const ownerOnly = this.kinds.all.filter((kind) => kind.ownerOnly).map(({ name }) => name);
    return { kind: { notIn: ownerOnly }, isPrivate: false };
  }

  kind(name: string): ApprovalKind {
    return this.kinds.get(name);
  }

  request<Payload>(
    within: Tx,
    kind: ApprovalKind<Payload>,
    payload: Payload,
    request: ApprovalRequest,
  ): Promise<Approval> {
    const { bot, key, expiresAt, origin, cards = 'owner' } = request;
    return this.db.transact(async (tx) => {
      const chat = origin && (await getChat(tx, origin.chatId));
      const inPlayground = chat?.sandbox ?? false;
      const isPrivate = request.isPrivate ?? Boolean(chat && isPrivateChat(chat));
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
      if (expiresAt) await this.jobs.add(tx, EXPIRE_JOB, { id: approval.id }, { dueAt: expiresAt });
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

  /** Adds many approvals to the queue at once, and sends no cards. The caller chooses their ids. */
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
      EXPIRE_JOB,
      items.map(({ id }) => ({ payload: { id }, dueAt: expiresAt })),
    );
  }

  /** Updates the background that a card gives. The revision stays, so cards that were already sent can still be tapped. */
  async refresh<Payload>(tx: Tx, kind: ApprovalKind<Payload>, id: string, payload: Payload): Promise<void> {
    await tx.approval.update({ where: { id }, data: contentOf(kind, payload) });
  }

  /** Posts one more copy of the card, in a chat or a person's DM. Every copy is updated when the approval changes. */
  show(within: Tx, id: string, to: (Place & { bot: string }) | { userId: string }): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.machine.lock(tx, id);
      const content = cardOf(approval, this.kind(approval.kind));
      const cardId =
        'userId' in to
          ? await this.posts.tell(tx, to.userId, content)
          : await this.posts.submit(tx, { bot: to.bot, chatId: to.chatId, topic: to.topic, content });
      if (cardId) await tx.approval.update({ where: { id }, data: { cardIds: { push: cardId } } });
    }, within);
  }

  /** The ids of the oldest approvals that wait for this reader's decision, and how many wait in all. */
  async waitingFor(tx: Tx, { isOwner, inPlayground }: { isOwner: boolean; inPlayground: boolean }, take: number) {
    const where = {
      ...(isOwner ? {} : this.openToDeputy),
      inPlayground: inPlayground ? undefined : false,
      status: WAITS_FOR_DECISION,
    };
    const oldest = await tx.approval.findMany({ where, orderBy: { id: 'asc' }, take, select: { id: true } });
    return { ids: oldest.map(({ id }) => id), count: await tx.approval.count({ where }) };
  }

  /** Sends a new deputy a copy of the oldest pending cards that they may decide. */
  async handOver(tx: Tx, deputyId: string, take: number): Promise<void> {
    const pending = await tx.approval.findMany({
      where: {
        status: 'pending',
        ...this.openToDeputy,
        cardIds: { isEmpty: false },
        inPlayground: false,
      },
      orderBy: { id: 'asc' },
      take,
    });
    for (const { id } of pending) await this.show(tx, id, { userId: deputyId });
  }

  /** Keeps these approvals from being decided until `tx` ends. */
  async lockAll(tx: Tx, ids: string[]): Promise<void> {
    await tx.$executeRaw`SELECT FROM "Approval" WHERE id = ANY (${ids}::uuid[]) ORDER BY id FOR UPDATE`;
  }

  decide(within: Tx, { id, decision, revision, reason }: Decision, actor: Actor): Promise<Approval> {
    return this.db.transact(async (tx) => {
      const approval = await this.lockForDecision(tx, id, actor, revision);
      const notes = [decision === 'reject' && this.kind(approval.kind).rejection, reason && redactSecrets(reason)];
      const result = notes.filter(Boolean).join(' ') || null;
      return this.machine.move(tx, approval, decision, actor, { decidedBy: actor.name, result, mayBeDecided: false });
    }, within);
  }

  edit(
    within: Tx,
    { id, revision, text }: { id: string; revision?: number; text: string },
    actor: Actor,
  ): Promise<Approval> {
    return this.db.transact(async (tx) => {
      const approval = await this.lockForDecision(tx, id, actor, revision);
      const kind = this.kind(approval.kind);
      if (!kind.editing) throw new Refusal('This kind of approval cannot be edited.');
      const secret = findSecret(text);
      if (secret) throw new Refusal(`That text holds a secret (${secret}). Take it out first.`);
      const earlier = kind.payload.parse(approval.payload);
      const payload = kind.editing.change(earlier, text);
      const data = { ...contentOf(kind, payload), revision: { increment: 1 } };
      const edit = { before: kind.editing.text(earlier), after: kind.editing.text(payload) };
      return this.machine.move(tx, approval, 'edit', actor, data, edit);
    }, within);
  }

  /** Closes a pending approval whose subject has gone. */
  withdraw(within: Tx, id: string, reason: string): Promise<void> {
    return this.db.transact(async (tx) => {
      const approval = await this.machine.lock(tx, id);
      if (TRANSITIONS[approval.status].reject)
        await this.machine.move(tx, approval, 'reject', FLEET, { decidedBy: FLEET.name, result: reason });
    }, within);
  }

  /** Deletes approvals whose words must not be kept, with their log and their jobs, and empties their cards. */
  async erase(tx: Tx, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await eraseJobsAbout(tx, ids);
    const erased = await tx.$queryRaw<{ cardIds: string[]; status: string }[]>`
      DELETE FROM "Approval" WHERE id = ANY (${ids}::uuid[]) RETURNING "cardIds", status::text`;
    const content = { text: 'This has been forgotten.', source: 'code' } as const;
    await overwriteStoredPosts(
      tx,
      erased.flatMap(({ cardIds }) => cardIds),
      content,
    );
    for (const { cardIds } of erased.filter(({ status }) => status === 'pending'))
      for (const cardId of cardIds) await this.posts.edit(tx, cardId, content);
  }

  async mayDecide(tx: Tx, approval: Approval, actor: Actor): Promise<boolean> {
    const kind = this.kind(approval.kind);
    if (actor.roles.has('owner') || kind.mayDecide?.(kind.payload.parse(approval.payload), actor)) return true;
    if (kind.ownerOnly || approval.isPrivate) return false;
    return actor.userId !== undefined && actor.userId === (await this.people.deputy(tx));
  }

  private async lockForDecision(tx: Tx, id: string, actor: Actor, revision: Decision['revision']): Promise<Approval> {
    const approval = await this.machine.lock(tx, id);
    if (!(await this.mayDecide(tx, approval, actor))) throw new Refusal('That is not yours to decide.', 'forbidden');
    if (approval.status === 'pending' && approval.expiresAt && approval.expiresAt <= this.clock.date()) {
      // Expire it now, as its own job may be far down a backlog. This is outside `tx`, because the refusal rolls `tx` back.
      await this.jobs.add(this.db, EXPIRE_JOB, { id });
      throw new Refusal(describeStatus({ ...approval, status: 'expired' }), 'conflict');
    }
    if (revision === 'latest' || revision === approval.revision) return approval;
    if (isInDoubt(approval)) {
      // The card is redrawn only when it is tapped: until then it may show a decision that the backup lacks.
      await this.machine.redraw(this.db, approval);
      throw new Refusal(`${MAY_BE_DECIDED} Read it again, then decide on its new revision.`, 'conflict');
    }
    if (revision === undefined) return approval;
    throw new Refusal('It was edited after you saw it. Read it again, then decide.', 'conflict');
  }
}
