import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Chats } from '#bots';
import { defineJob, handleJob, Jobs, replaceMessage, turnsUnderWay, unfinishedTurnWork } from '#bus';
import { peopleWhoQuoted, redactMessage, turnsFromFirstOf, turnsToForget } from '#conversations';
import { Db, type Erasure, type Forgotten, type Tx } from '#db';
import { LEDGER_LIFECYCLE } from '#models';
import { Lifecycles } from '#skill';
import { Clock } from '#time';
import { findEchoes } from './echoes.js';
import { withoutCommand } from './wording.js';

const GONE = '[forgotten]';
const RECHECK_MS = 2000;
/** Shorter messages, such as "thanks a lot", are not removed from other people's text: anyone might write them. */
const SHORTEST_QUOTE = 14;

const LATE_ANSWERS = defineJob({
  name: 'forgetting.late_answers',
  host: 'consolidator',
  payload: z.object({ ids: z.array(z.uuid()) }),
});

const RepliedTo = z.looseObject({ from: z.object({ id: z.string() }) });

/** Erases one member: their turns, their words in other people's turns, and what each skill holds of theirs. */
@Injectable()
export class MemberEraser {
  readonly job = handleJob(LATE_ANSWERS, { run: ({ ids }) => this.db.transact((tx) => this.eraseOnceEnded(tx, ids)) });

  constructor(
    private readonly db: Db,
    private readonly chats: Chats,
    private readonly jobs: Jobs,
    private readonly lifecycles: Lifecycles,
    private readonly clock: Clock,
  ) {}

  /**
   * `askedIn` is the turn of a /forget that was confirmed later. A question that the member asked between the two is
   * left alone until it is answered.
   */
  async erase(tx: Tx, erasure: Erasure, askedIn = erasure.id): Promise<{ messages: number; reports: Forgotten[] }> {
    const { id, userId } = erasure;
    await tx.erasure.createMany({ data: erasure, skipDuplicates: true });
    const own = await turnsToForget(tx, userId, { lastId: id, askedIn });
    const ownIds = own.map((turn) => turn.id);
    const quotedBy = await peopleWhoQuoted(tx, userId);
    const ownerChatIds = await this.chats.ownerChatIds(tx);
    const { copies, answered, underWay, quoting } = await findEchoes(tx, userId, new Set(ownIds), ownerChatIds);
    const texts = own.map(({ text }) => withoutCommand(text)).filter((text) => text.length >= SHORTEST_QUOTE);
    const strip = (text: string) => texts.reduce((rest, quote) => rest.replaceAll(quote, GONE), text);

    const reports = await this.lifecycles.forget(tx, {
      userId,
      names: [...new Set(own.map(({ userName }) => userName))],
      quotedBy,
    });
    await this.eraseModelResponsesAfter(tx, ownIds);
    await this.lifecycles.eraseTurns(tx, { ids: [...ownIds, ...copies], running: id });
    await this.lifecycles.eraseTurns(tx, { ids: answered, answersOnly: true });
    // Someone who only asked the same question has quoted nobody.
    for (const turn of quoting.filter(({ text }) => !texts.includes(withoutCommand(text))))
      await redactMessage(tx, turn.id, strip(turn.text));
    await this.stripWaitingWork(tx, userId, strip);
    if (underWay.length > 0) await this.jobs.add(tx, LATE_ANSWERS, { ids: underWay });
    return { messages: own.filter(({ text }) => text && !/^\/forget\b/i.test(text)).length, reports };
  }

  /**
   * Erases the stored model responses of later turns in the member's chats, because a model's thinking or verdict
   * can quote the history even when its reply does not. Unfinished turns still need theirs.
   */
  private async eraseModelResponsesAfter(tx: Tx, ownIds: string[]): Promise<void> {
    const later = await turnsFromFirstOf(tx, ownIds);
    const unfinished = new Set((await unfinishedTurnWork(tx)).map(({ turnId }) => turnId));
    await LEDGER_LIFECYCLE.eraseTurns?.(tx, { ids: later.filter((id) => !unfinished.has(id)) });
  }

  /** Removes the member's words from other people's waiting questions, which are then answered as usual. */
  private async stripWaitingWork(tx: Tx, userId: string, strip: (text: string) => string): Promise<void> {
    const clean = (key: string, value: unknown) => {
      if (key === 'repliedTo' && RepliedTo.safeParse(value).data?.from.id === userId)
        return { ...(value as object), text: '', photoId: undefined, withheld: 'its author asked to be forgotten' };
      // A text that equals the member's is kept: somebody else has asked the same question.
      return typeof value === 'string' && strip(value) !== GONE ? strip(value) : value;
    };
    for (const work of await unfinishedTurnWork(tx)) {
      const cleaned = JSON.stringify(work.message, clean);
      if (cleaned !== JSON.stringify(work.message)) await replaceMessage(tx, work, JSON.parse(cleaned));
    }
  }

  private async eraseOnceEnded(tx: Tx, ids: string[]): Promise<void> {
    const underWay = await turnsUnderWay(tx);
    const waiting = ids.filter((id) => underWay.has(id));
    await this.lifecycles.eraseTurns(tx, { ids: ids.filter((id) => !waiting.includes(id)), answersOnly: true });
    if (waiting.length > 0)
      await this.jobs.add(tx, LATE_ANSWERS, { ids: waiting }, { dueAt: this.clock.fromNow(RECHECK_MS) });
  }
}
