import { Injectable } from '@nestjs/common';
import { getChat, isPrivateChat, People } from '#bots';
import { Settings } from '#config';
import { findTurn, guardFromErasure } from '#conversations';
import { type AskingCause, Db, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import type { OpenQuestion } from '#skill';
import { Clock } from '#time';
import { Cards } from './cards.js';
import { likenessOf } from './likeness.js';
import { type FullQuestion, getQuestion, lockQuestions, wordingOf } from './question.js';

type Report = Omit<OpenQuestion, 'cause'> & { cause: AskingCause };

/** Keeps each question that a bot could not answer, with those that are like it. */
@Injectable()
export class Inbox {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly people: People,
    private readonly cards: Cards,
    private readonly clock: Clock,
  ) {}

  /** Keeps a turn's question once. True if it now waits for somebody other than its asker. */
  keep({ turnId, question: text, cause, topic: escalation, replyTo }: Report): Promise<boolean> {
    return this.db.transact(async (tx) => {
      await lockQuestions(tx);
      const turn = (await guardFromErasure(tx, turnId)) && (await findTurn(tx, turnId));
      if (!turn) return false;
      const chat = await getChat(tx, turn.chatId);
      if (chat.sandbox) return false;
      const isPassedOn = turn.userId !== (await this.people.fleet(tx)).ownerId;
      if (await tx.asking.findUnique({ where: { turnId } })) return isPassedOn;

      const { bot, userId: askerId } = turn;
      const quoted = turn.text === '/ask' ? text : undefined;
      const day = this.clock.today(this.settings.zone);
      const likeness = likenessOf(quoted ?? wordingOf(turn), { askerId: askerId || turnId, day });
      const kind = { likeness, onlyInChatId: isPrivateChat(chat) ? chat.id : null };
      const alike = likeness && (await tx.question.findFirst({ where: { ...kind, ...joinableBy(bot, cause) } }));
      const { id } = alike || (await tx.question.create({ data: kind }));
      const data = { turnId, questionId: id, bot, cause, escalation, replyTo: replyTo || null, quoted };
      const asking = await tx.asking.create({ data });

      if (alike) await this.cards.recount(tx, id);
      await this.cards.offer(tx, await getQuestion(tx, id), asking, askerId);
      return isPassedOn;
    });
  }

  /** Moves some askings to a question of their own, and returns its id. Later askings join the one that they left. */
  async split(tx: Tx, { id, state, askings, onlyInChatId, wasRestored }: FullQuestion, turnIds: string[]) {
    if (state === 'answered') throw new Refusal('That question has been answered already.', 'conflict');
    const staying = askings.filter(({ turnId }) => !turnIds.includes(turnId));
    if (askings.length - staying.length < new Set(turnIds).size)
      throw new Refusal('That asking is not part of this question.', 'conflict');
    if (staying.length === 0) throw new Refusal('Leave at least one asking in the question.');

    const { id: questionId } = await tx.question.create({ data: { onlyInChatId, wasRestored } });
    await tx.asking.updateMany({ where: { turnId: { in: turnIds } }, data: { questionId } });
    await this.cards.redraw(tx, [id]);
    return questionId;
  }
}

/** "When is the final?" means something else to each bot. The graph is the whole fleet's, so /ask fits any of them. */
function joinableBy(bot: string, cause: AskingCause): Prisma.QuestionWhereInput {
  if (cause === 'not_in_graph') return { state: 'open' };
  return { state: 'open', askings: { every: { OR: [{ bot }, { cause: 'not_in_graph' }] } } };
}
