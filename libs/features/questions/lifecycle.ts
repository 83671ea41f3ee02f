import { Injectable } from '@nestjs/common';
import type { ErasedTurns, Forgotten, Lifecycle, Member, Restoration, Tx } from '#db';
import { blankMatchingPosts } from '#posts';
import { answerKeyOf } from './answers.js';
import { Cards } from './cards.js';
import { findQuestions, labelOf, lockQuestions } from './question.js';

/** An asking lasts as long as its turn, so /forget and retention both reach it through `eraseTurns`. */
@Injectable()
export class QuestionsLifecycle implements Lifecycle {
  constructor(private readonly cards: Cards) {}

  /** Erases the answers that the member gave. Their questions stay closed. */
  async forget(tx: Tx, { userId }: Member): Promise<Forgotten> {
    await lockQuestions(tx);
    const answered = await tx.question.findMany({ where: { answererId: userId }, include: { askings: true } });
    const data = { answer: null, answererId: null, answererName: null };
    await tx.question.updateMany({ where: { answererId: userId }, data });
    await this.removeQuotations(
      tx,
      answered.flatMap(({ askings }) => askings),
    );

    const added = await findQuestions(tx, { where: { entryId: { not: null } } });
    return added.some(({ askings }) => askings.some(({ turn }) => turn.userId === userId))
      ? { kept: 'A question of yours went to the knowledge graph with its answer, without your name, and stays there.' }
      : {};
  }

  /** A turn that only loses its answers replied to the forgotten member, so a question that it quotes goes too. */
  async eraseTurns(tx: Tx, { ids, answersOnly }: ErasedTurns): Promise<void> {
    await lockQuestions(tx);
    const erased = await tx.$queryRaw<{ turnId: string; questionId: number }[]>`
      DELETE FROM "Asking" WHERE "turnId" = ANY (${ids}::uuid[]) AND (${!answersOnly} OR quoted IS NOT NULL)
      RETURNING "turnId", "questionId"`;
    await dropUnasked(tx);
    await this.removeQuotations(tx, erased);
  }

  /** A question that was settled after the backup stays settled, so that nobody gets its answer twice. */
  async afterRestore(tx: Tx, { knowsHistory }: Restoration): Promise<void> {
    if (!knowsHistory) {
      await tx.question.updateMany({ where: { state: 'open' }, data: { wasRestored: true } });
      return;
    }
    await tx.$executeRaw`
      UPDATE "Question" q SET state = later.state::text::"QuestionState", answer = later.answer,
        "answererId" = later."answererId", "answererName" = later."answererName"
      FROM fleet_replaced."Asking" same JOIN fleet_replaced."Question" later ON later.id = same."questionId"
        JOIN "Asking" a USING ("turnId")
      WHERE q.id = a."questionId" AND q.id = later.id`;
    // These were split off since, and answered apart.
    await tx.$executeRaw`
      DELETE FROM "Asking" a USING fleet_replaced."Asking" same, fleet_replaced."Question" later
      WHERE same."turnId" = a."turnId" AND later.id = same."questionId" AND later.id <> a."questionId"
        AND later.state::text = 'answered'`;
    await dropUnasked(tx);
  }

  /** Blanks the cards, briefs and answers that hold these askings' words, and draws the cards from what is left. */
  private async removeQuotations(tx: Tx, askings: { turnId: string; questionId: number }[]): Promise<void> {
    if (askings.length === 0) return;
    const ids = [...new Set(askings.map(({ questionId }) => questionId))];
    await blankMatchingPosts(tx, [
      ...ids.map((id) => ({ textContains: labelOf(id) })),
      ...askings.map(({ turnId }) => ({ keyPrefix: answerKeyOf(turnId) })),
    ]);
    await this.cards.redraw(tx, ids);
  }
}

async function dropUnasked(tx: Tx): Promise<void> {
  await tx.question.deleteMany({ where: { askings: { none: {} } } });
}
