import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { QuestionState } from '#db';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { Answerers } from './answerers.js';
import { Answers } from './answers.js';
import { addButton } from './card.js';
import { Cards } from './cards.js';
import { Inbox } from './inbox.js';
import { findQuestions, MOST_ASKED_FIRST } from './question.js';
import { QuestionView, viewOf } from './view.js';

/** With its question, an answer must fit in one entry of the knowledge graph. */
const LONGEST_ANSWER = 3000;

const ById = z.object({ id: z.coerce.number().pipe(z.int32()) });
const Answer = z.string().trim().min(1, 'is empty').max(LONGEST_ANSWER, `is longer than ${LONGEST_ANSWER} characters`);

/** A contact needs no role, so `Answerers` decides who may call these. */
const SETTLING = { access: { personal: true }, writes: true, source: 'code' } as const;

@Injectable()
export class QuestionOperations {
  constructor(
    private readonly answerers: Answerers,
    private readonly answers: Answers,
    private readonly cards: Cards,
    private readonly inbox: Inbox,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'questions.list',
      description: 'List the questions that no bot could answer: open ones first, and the most asked first among those',
      input: PageQuery.extend({
        cursor: z.coerce.number().pipe(z.int32().min(0)).default(0),
        state: z.enum(QuestionState).optional(),
      }),
      output: paged(QuestionView),
      access: { role: 'owner' },
      admin: 'GET questions',
      run: async ({ state, cursor: skip, limit }, { db }) => {
        const isSettled = state !== undefined && state !== 'open';
        const orderBy = isSettled ? { id: 'desc' as const } : [{ state: 'asc' as const }, ...MOST_ASKED_FIRST];
        const questions = await findQuestions(db, { where: { state }, orderBy, skip, take: limit + 1 });
        return pageOf(questions.map(viewOf), limit, () => String(skip + limit));
      },
    }),
    defineOperation({
      ...SETTLING,
      name: 'questions.cards',
      description: 'List the open questions that you can answer',
      input: z.object({ page: z.coerce.number('must be a number').int().min(1) }),
      command: { name: 'questions', usage: '[page]', parse: (page) => ({ page: page || 1 }) },
      run: ({ page }, caller) => this.cards.list(page, caller),
    }),
    defineOperation({
      ...SETTLING,
      name: 'questions.answer',
      description: 'Answer a question, for everyone who asked it',
      input: ById.extend({ text: Answer }),
      output: z.object({ id: z.int(), askers: z.int(), isPrivate: z.boolean() }),
      admin: 'POST questions/:id/answer',
      readReply: (text) => ({ text }),
      run: async ({ id, text }, caller) => {
        const question = await this.answerers.take(id, caller);
        const askers = await this.answers.give(question, text, caller);
        return { id, askers, isPrivate: question.onlyInChatId !== null };
      },
      render: ({ id, askers, isPrivate }) => ({
        text: `Your answer is on its way to ${askers} asker${askers === 1 ? '' : 's'}.`,
        buttons: [[addButton(id, isPrivate)]],
      }),
    }),
    defineOperation({
      ...SETTLING,
      name: 'questions.add_to_knowledge',
      description: 'Add a question and its answer to the knowledge graph',
      input: ById,
      output: z.object({ entryId: z.int(), status: z.string() }),
      admin: 'POST questions/:id/knowledge',
      run: async ({ id }, caller) => this.answers.addToKnowledge(await this.answerers.take(id, caller), caller),
      render: ({ entryId, status }) =>
        status === 'canonical' ? `It is in the knowledge graph as #${entryId}.` : `It is #${entryId}, and ${status}.`,
    }),
    defineOperation({
      ...SETTLING,
      name: 'questions.dismiss',
      description: 'Close a question without an answer',
      input: ById,
      output: z.object({ id: z.int() }),
      admin: 'POST questions/:id/dismiss',
      run: async ({ id }, caller) => {
        await this.answers.dismiss(await this.answerers.take(id, caller), caller);
        return { id };
      },
      render: () => 'Dismissed.',
    }),
    defineOperation({
      name: 'questions.split',
      description: 'Move some askings to a question of their own',
      input: ById.extend({ turnIds: z.array(z.uuid()).min(1).max(1000) }),
      output: z.object({ id: z.int() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'POST questions/:id/split',
      run: async ({ id, turnIds }, caller) => ({
        id: await this.inbox.split(caller.db, await this.answerers.take(id, caller), turnIds),
      }),
    }),
  ];
}
