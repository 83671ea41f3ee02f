import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals } from '#approvals';
import { Bus, defineJob, handleJob, Jobs } from '#bus';
import { Request, traceStep, Update } from '#conversations';
import { Db, newId, type Tx, type Work } from '#db';
import { DRAFTS, insertPost, laneOf, type Outgoing, Send } from '#posts';
import { postIn, type UnsentReply, unsentReplies } from './unsent-replies.js';

/** The reason on a post that must not be sent, or sent again. */
export const WITHDRAWN = 'Something that it drew on was withdrawn.';
const NOTICE = 'Something that my answer drew on has just been withdrawn, so I did not send it. Please ask again.';
const RECHECK_MS = 100;

const RECHECK = defineJob({ name: 'replies.withdraw', host: 'guardrail', payload: z.object({ turnId: z.uuid() }) });

/**
 * Takes back answers that have not gone out, wherever they wait. Their work rows are deleted, so whichever service holds
 * one can commit nothing more, and egress commits before each call to Telegram. No service has to check for it.
 */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly jobs: Jobs,
    private readonly approvals: Approvals,
  ) {
    jobs.register(handleJob(RECHECK, { run: ({ turnId }) => db.transact((tx) => this.takeBack(tx, turnId)) }));
  }

  /** Each asker is told why no answer comes. */
  withdraw(within: Tx, isAffected: (reply: UnsentReply) => boolean): Promise<void> {
    return this.db.transact(async (tx) => {
      const turnIds = new Set((await unsentReplies(tx)).filter(isAffected).map(({ turnId }) => turnId));
      for (const turnId of turnIds) await this.takeBack(tx, turnId);
    }, within);
  }

  private async takeBack(tx: Tx, turnId: string): Promise<void> {
    const lockWork = () => tx.$queryRaw<Pick<Work, 'id' | 'lane' | 'message'>[]>`
      SELECT id, lane, message FROM "Work" WHERE "turnId" = ${turnId}::uuid AND status <> 'done' ORDER BY id FOR UPDATE`;
    // Telegram has it at this moment. If it does not arrive, it must not be tried again.
    if ((await lockWork()).some(({ message }) => Send.safeParse(message).data?.sending))
      return this.jobs.add(tx, RECHECK, { turnId }, { dueAt: new Date(Date.now() + RECHECK_MS) });

    const posts = await tx.post.updateManyAndReturn({
      where: { turnId, status: { in: ['checking', 'awaiting_approval', 'queued', 'failed'] } },
      data: { status: 'silenced', reason: WITHDRAWN },
    });
    await tx.post.updateMany({ where: { turnId, status: 'unknown' }, data: { reason: WITHDRAWN } });
    const cards = await tx.approval.findMany({ where: { key: { in: posts.map(({ id }) => `post:${id}`) } } });
    for (const { id } of cards) await this.approvals.withdraw(tx, id, WITHDRAWN);
    // Read again, because an approval may have just handed the post to egress.
    const rows = await lockWork();
    await this.cancel(tx, rows);
    // One that arrived in the meantime stays out of the conversation's history.
    await tx.turn.updateMany({ where: { id: turnId }, data: { reply: null } });

    const carriers = [...rows.map(({ message }) => message), ...cards.map(({ payload }) => payload)];
    const [address] = carriers.flatMap((carrier) => addressIn(carrier) ?? []);
    if (!address) return;
    const post: Outgoing = { ...address, id: newId(), turnId, content: { text: NOTICE, source: 'code' } };
    const trace = traceStep(
      turnId,
      { stage: 'guardrail', verdict: 'withdrawn', reason: WITHDRAWN },
      { outcome: 'silenced' },
    );
    await this.bus.send(tx, DRAFTS, [
      { message: { post }, lane: laneOf(post), turnId, writes: [insertPost(post), trace] },
    ]);
  }

  /** Has the next sweep publish the rows that waited behind these. */
  private async cancel(tx: Tx, rows: Pick<Work, 'id' | 'lane'>[]): Promise<void> {
    await tx.work.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } });
    await tx.$executeRaw`
      UPDATE "Work" SET "leaseUntil" = "dueAt" WHERE id IN (
        SELECT id FROM "Work" WHERE lane = ANY (${rows.flatMap(({ lane }) => lane ?? [])}::text[]) AND status = 'ready'
        FOR UPDATE SKIP LOCKED)`;
  }
}

/** Where the answer would have gone, from a message of any stage or an approval's payload. */
function addressIn(carrier: unknown): Pick<Outgoing, 'bot' | 'chatId' | 'topic' | 'replyTo' | 'answers'> | undefined {
  const update = Request.safeParse(carrier).data?.update ?? Update.safeParse(carrier).data;
  const to = update ? { ...update, replyTo: update.messageId || undefined, answers: update.from.id } : postIn(carrier);
  return to && { bot: to.bot, chatId: to.chatId, topic: to.topic, replyTo: to.replyTo, answers: to.answers };
}
