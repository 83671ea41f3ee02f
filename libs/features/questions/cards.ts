import { Injectable } from '@nestjs/common';
import { Chats, getChat, People } from '#bots';
import type { Asking, Prisma, Tx } from '#db';
import { Posts } from '#posts';
import { type Caller, chatOf } from '#skill';
import { Clock, DAY_MS } from '#time';
import { Answerers } from './answerers.js';
import { cardOf } from './card.js';
import { findQuestions, type FullQuestion, lockQuestions, MOST_ASKED_FIRST } from './question.js';

/** Nobody is sent another card while this many from the last day are still open. */
const MOST_WAITING = 3;
const LISTED = 5;
const MOVED = { text: 'This card is out of date. /questions lists the open ones.', source: 'code' } as const;

/** Decides who is sent a question's card, and keeps every copy up to date. */
@Injectable()
export class Cards {
  constructor(
    private readonly posts: Posts,
    private readonly people: People,
    private readonly chats: Chats,
    private readonly answerers: Answerers,
    private readonly clock: Clock,
  ) {}

  /** Sends the first of a kind to whoever should answer it. The rest wait for the brief and /questions. */
  async offer(tx: Tx, question: FullQuestion, asking: Asking, askerId: string): Promise<void> {
    const readerId = await this.readerOf(tx, question, asking);
    if (!readerId || readerId === askerId) return;
    const waiting = await tx.questionCard.count({
      where: { readerId, createdAt: { gt: this.clock.fromNow(-DAY_MS) }, question: { state: 'open' } },
    });
    if (waiting >= MOST_WAITING) return;

    const postId = await this.posts.tell(tx, readerId, cardOf(question));
    const { chatId } = await this.chats.dm(readerId, tx);
    if (postId) await tx.questionCard.create({ data: { postId, questionId: question.id, chatId, readerId } });
  }

  /** Posts a page of the open questions that the caller may answer in their chat, and says what it posted. */
  async list(page: number, caller: Caller): Promise<string> {
    const { db } = caller;
    const { bot, chatId, topic } = chatOf(caller);
    await lockQuestions(db);
    const all = await findQuestions(db, { where: { state: 'open' }, orderBy: MOST_ASKED_FIRST });
    const open = all.filter((question) => this.answerers.maySettle(question, caller));
    if (open.length === 0) return 'No question is waiting for you here.';

    const shown = open.slice((page - 1) * LISTED, page * LISTED);
    for (const question of shown) {
      const postId = await this.posts.submit(db, { bot: bot.name, chatId, topic, content: cardOf(question, chatId) });
      await db.questionCard.create({ data: { postId, questionId: question.id, chatId } });
    }
    const count = `Open questions: ${open.length}.`;
    if (shown.length === 0) return `${count} There is no page ${page}.`;
    return open.length > page * LISTED ? `${count} Send /questions ${page + 1} for the next ones.` : count;
  }

  /** Shows a new count on the cards that were sent unasked. Listed copies may be many, so they wait for a bigger change. */
  recount(tx: Tx, id: number): Promise<void> {
    return this.redraw(tx, [id], { readerId: { not: null } });
  }

  /** An edit notifies nobody. */
  async redraw(tx: Tx, ids: number[], only: Prisma.QuestionCardWhereInput = {}): Promise<void> {
    for (const question of await findQuestions(tx, { where: { id: { in: ids } } })) {
      const cards = await tx.questionCard.findMany({ where: { ...only, questionId: question.id } });
      for (const { postId, chatId } of cards) {
        const wasAskedThere = question.askings.some(({ chat }) => chat.id === chatId);
        const isGroup = (await getChat(tx, chatId)).kind === 'group';
        // After a split or an erasure, the wordings that are left may all be another group's.
        const content = isGroup && !wasAskedThere ? MOVED : cardOf(question, chatId);
        await this.posts.edit(tx, postId, content);
      }
    }
  }

  /** A private question goes to the owner alone, because nobody else is known to be in its chat. */
  private async readerOf(tx: Tx, { id, onlyInChatId }: FullQuestion, asking: Asking): Promise<string | undefined> {
    const isOpen = onlyInChatId === null;
    const told = await tx.questionCard.findMany({ where: { questionId: id, readerId: { not: null } } });
    const contact = isOpen ? this.answerers.contactOf(asking) : undefined;
    if (contact) return told.some(({ readerId }) => readerId === contact) ? undefined : contact;
    if (told.length > 0) return undefined;
    const deputy = isOpen ? await this.people.deputy(tx) : undefined;
    return deputy ?? (await this.people.fleet(tx)).ownerId ?? undefined;
  }
}
