import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { People } from '#bots';
import { Bus, finish, type Lease, type Outcome, type SetAside } from '#bus';
import { findTurn, type Step, Update } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { ModelOutages, TurnCosts } from '#models';
import { Draft, DRAFTS, postIn, updatePost } from '#posts';
import { Replies } from './replies.js';

const CarriesUpdate = z.union([Update, z.object({ update: Update }).transform(({ update }) => update)]);

const TOO_OLD = 'It waited too long.';
const NOT_CHECKED = "I couldn't check my answer in time, because the model service is away, so I did not post it.";
const WENT_WRONG = 'Something went wrong on my side, so I could not answer that. The owner has been told.';

/** Tells an asker why they get no answer, at whichever stage their request ended. */
@Injectable()
export class Unanswered {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly people: People,
    private readonly replies: Replies,
    private readonly outages: ModelOutages,
    private readonly costs: TurnCosts,
  ) {
    bus.onStale((lease) => this.giveUp(lease));
    bus.onSetAside((work) => this.apologise(work).then(() => []));
  }

  /** Ends a request that has waited too long to be worth an answer. */
  async tooOld(update: Update, step: Pick<Step, 'stage' | 'startedAt'>, why?: string): Promise<Outcome> {
    const what = update.command ? `your /${update.command.name}` : 'your message';
    const notice = await this.noticeOf(
      update,
      why ?? `Sorry, I couldn't get to ${what} in time. Please send it again.`,
    );
    await this.outages.alertOwner();
    const costUsd = await this.costs.untraced(update.turnId);
    return this.replies.send(
      update,
      notice,
      { ...step, verdict: 'too_old', reason: TOO_OLD, costUsd },
      { outcome: 'too_old' },
    );
  }

  private async giveUp({ message, queue }: Lease): Promise<Outcome> {
    const update = await this.requestOf(message);
    if (!update) return finish();
    const post = postIn(message);
    if (!post) return this.tooOld(update, { stage: queue === 'update' ? 'classifier' : 'responder' });
    const outcome = await this.tooOld(update, { stage: 'guardrail' }, NOT_CHECKED);
    return { ...outcome, writes: [...outcome.writes, updatePost(post.id, { status: 'silenced', reason: TOO_OLD })] };
  }

  /** The work itself stays as it is, to be replayed, so the notice is a message of its own. */
  private async apologise({ message, lane, urgent }: SetAside): Promise<void> {
    const update = await this.requestOf(message);
    const notice = update && (await this.noticeOf(update, WENT_WRONG));
    if (!update || !notice) return;
    const { turnId } = update;
    const told = this.replies.send(update, notice, { stage: 'command', verdict: 'notice' }, { outcome: 'failed' });
    // The key keeps a notice that fails from raising another.
    const placement = { key: `apology:${turnId}`, lane: lane ?? undefined, urgent, turnId, writes: told.writes };
    await this.bus.send(this.db, DRAFTS, [{ ...placement, message: Draft.parse(told.message) }]);
  }

  /** The owner hears of each command that was not run. Everything else is under the limit on notices. */
  private async noticeOf(update: Update, notice: string): Promise<string | undefined> {
    if (update.command && update.from.id === (await this.people.fleet()).ownerId) return notice;
    return (await this.replies.noticeOf(update, new Refusal(notice, 'forbidden'))).notice;
  }

  /** After the responder, the message no longer holds the update, so this rebuilds enough of it to send a notice. */
  private async requestOf(message: unknown): Promise<Update | undefined> {
    const post = postIn(message);
    if (!post) return CarriesUpdate.safeParse(message).data;
    const turn = post.turnId && (await findTurn(this.db, post.turnId));
    if (!turn) return undefined;
    const { bot, chatId, topic, replyTo = '', tap, anywhere } = post;
    return {
      turnId: turn.id,
      bot,
      chatId,
      topic,
      messageId: replyTo,
      sentAt: turn.createdAt.getTime(),
      from: { id: turn.userId, name: turn.userName },
      via: tap ? 'tap' : 'mention',
      text: '',
      tap: tap && { id: tap.id, data: '' },
      anywhere,
    };
  }
}
