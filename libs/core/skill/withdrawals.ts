import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, approvalsOfPosts } from '#approvals';
import { Bus, cancelTurnWork, defineJob, handleJob, Jobs, lockTurnMessages } from '#bus';
import { dropFromHistory, Request, traceStep, Update } from '#conversations';
import { Db, newId, type Tx } from '#db';
import { DRAFTS, insertPost, laneOf, type Outgoing, postIn, Send, silenceUnsentAnswers } from '#posts';
import { Clock } from '#time';
import { type UnsentReply, unsentReplies } from './unsent-replies.js';

/** The reason on a post that must not be sent, or sent again. */
export const WITHDRAWN = 'Something that it drew on was withdrawn.';
const NOTICE = 'Something that my answer drew on has just been withdrawn, so I did not send it. Please ask again.';
const RECHECK_MS = 100;

const RECHECK = defineJob({ name: 'replies.withdraw', host: 'guardrail', payload: z.object({ turnId: z.uuid() }) });

/**
 * Takes back answers that have not gone out, wherever they wait. Their work rows are deleted, so whichever service holds
 * one can commit nothing more, and egress commits before each call to a channel. No service has to check for it.
 */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly jobs: Jobs,
    private readonly approvals: Approvals,
    private readonly clock: Clock,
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
    const messages = await lockTurnMessages(tx, turnId);
    // It is being sent right now. If it does not arrive, it must not be retried.
    if (messages.some((message) => Send.safeParse(message).data?.sending))
      return this.jobs.add(tx, RECHECK, { turnId }, { dueAt: this.clock.fromNow(RECHECK_MS) });

    const cards = await approvalsOfPosts(tx, await silenceUnsentAnswers(tx, turnId, WITHDRAWN));
    for (const { id } of cards) await this.approvals.withdraw(tx, id, WITHDRAWN);
    // Read again, because an approval may have just handed the post to egress.
    const cancelled = await cancelTurnWork(tx, turnId);
    // One that arrived in the meantime stays out of the conversation's history.
    await dropFromHistory(tx, [turnId]);

    const [address] = [...cancelled, ...cards].flatMap((carrier) => addressIn(carrier) ?? []);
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
}

/** Where the answer would have gone, from a message of any stage or a held post's approval. */
function addressIn(carrier: unknown): Pick<Outgoing, 'bot' | 'chatId' | 'topic' | 'replyTo' | 'answers'> | undefined {
  const update = Request.safeParse(carrier).data?.update ?? Update.safeParse(carrier).data;
  const to = update ? { ...update, replyTo: update.messageId || undefined, answers: update.from.id } : postIn(carrier);
  return to && { bot: to.bot, chatId: to.chatId, topic: to.topic, replyTo: to.replyTo, answers: to.answers };
}
