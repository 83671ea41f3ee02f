import { Injectable } from '@nestjs/common';
import { Bots, isPrivateChat } from '#bots';
import { Refusal } from '#errors';
import { ContributionOperations } from '#features/knowledge';
import { Posts, secretIn } from '#posts';
import type { Caller } from '#skill';
import { clip } from '#text';
import { Cards } from './cards.js';
import { askersOf, type FullQuestion } from './question.js';

const QUESTION_IN_ENTRY = 1000;

export const answerKeyOf = (turnId: string): string => `answer:${turnId}`;

/** What the owner or a contact does with a question. */
@Injectable()
export class Answers {
  constructor(
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly cards: Cards,
    private readonly contributions: ContributionOperations,
  ) {}

  /** Sends the answer to each asker, where they asked, and returns how many it goes to. */
  async give(question: FullQuestion, answer: string, caller: Caller): Promise<number> {
    const { db, name, userId, roles } = caller;
    const { id } = question;
    refuseIfAnswered(question);
    const [{ chat: origin }] = question.askings;
    if (question.onlyInChatId !== null && !isPrivateChat(origin) && caller.in?.chatId !== origin.id)
      throw new Refusal(`That was asked in a team's group, which is now open. Send /questions there to answer it.`);
    const secret = secretIn({ text: answer }) ?? (/ removed\]/.test(answer) ? caller.in?.update.redacted : undefined);
    if (secret) throw new Refusal(`That answer holds a secret (${secret}), so it was not sent.`);

    const data = { state: 'answered', answer, answererId: userId, answererName: name } as const;
    await db.question.update({ where: { id }, data });
    const askers = askersOf(question).filter(({ bot }) => this.bots.find(bot));
    for (const { turnId, bot, replyTo, turn, chat } of askers) {
      // With no message to reply to, only a mention tells the asker that the answer is theirs.
      const needsMention = !replyTo && chat.kind === 'group' && turn.userId;
      const mention = needsMention ? { label: 'In answer to your question', userId: turn.userId } : undefined;
      await this.posts.submit(db, {
        key: answerKeyOf(turnId),
        bot,
        chatId: chat.id,
        topic: turn.topic,
        replyTo: replyTo ?? undefined,
        content: { text: `Answer from ${name}:\n${answer}`, source: 'trusted', quotations: [name], mention },
        // A supervised bot holds a contact's answer for the owner.
        unprompted: !roles.has('owner'),
      });
    }
    await this.cards.redraw(db, [id]);
    return askers.length;
  }

  async dismiss(question: FullQuestion, { db }: Caller): Promise<void> {
    refuseIfAnswered(question);
    if (question.state === 'dismissed') return;
    await db.question.update({ where: { id: question.id }, data: { state: 'dismissed' } });
    await this.cards.redraw(db, [question.id]);
  }

  /** Contributes the question and its answer as the caller, so a contact's entry waits for a steward as usual. */
  async addToKnowledge({ id, answer, askings, onlyInChatId }: FullQuestion, caller: Caller) {
    if (!answer) throw new Refusal('That question has no answer to add.', 'conflict');
    if (onlyInChatId !== null && !caller.roles.has('owner'))
      throw new Refusal('That was asked in private, so only the owner can make it public.', 'forbidden');

    const { text } = askings.find(({ chat }) => chat.id === caller.in?.chatId) ?? askings[0];
    const body = `Q: ${clip(text, QUESTION_IN_ENTRY)}\nA: ${answer}`;
    const entry = await this.contributions.contribute({ type: 'fact', body }, caller);
    const where = { id, OR: [{ entryId: null }, { entryId: { not: entry.id } }] };
    const { count } = await caller.db.question.updateMany({ where, data: { entryId: entry.id } });
    if (count > 0) await this.cards.redraw(caller.db, [id]);
    return { entryId: entry.id, status: entry.status };
  }
}

function refuseIfAnswered({ state, answererName }: FullQuestion): void {
  if (state === 'answered')
    throw new Refusal(`That was answered already${answererName ? `, by ${answererName}` : ''}.`, 'conflict');
}
