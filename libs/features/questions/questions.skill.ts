import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Db } from '#db';
import { KnowledgeSkill } from '#features/knowledge';
import { unlinked } from '#posts';
import { defineToneQuestion, type OpenQuestion, type Operation, type Skill, type UnsupportedReply } from '#skill';
import { clip } from '#text';
import { Answerers } from './answerers.js';
import { Answers } from './answers.js';
import { Cards } from './cards.js';
import { Inbox } from './inbox.js';
import { QuestionsLifecycle } from './lifecycle.js';
import { QuestionOperations } from './operations.js';
import { findQuestions, labelOf, MOST_ASKED_FIRST, timesAsked } from './question.js';

const IN_BRIEF = 5;
const BRIEF_CHARACTERS = 100;

/** What no bot could answer goes to a person, who answers it once for everyone who asked. */
@Module({
  imports: [KnowledgeSkill],
  providers: [Answerers, Answers, Cards, Inbox, QuestionOperations, QuestionsLifecycle],
})
export class QuestionsSkill implements Skill {
  readonly name = 'questions';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];

  readonly toneQuestion = defineToneQuestion({
    instructions: 'Set "unanswered" if the draft says it does not know a fact asked about this community.',
    answer: z.object({ unanswered: z.boolean().nullish() }),
    onAnswer: async ({ unanswered }, { turnId, replyTo, generation: { question, conversation = [] } }) => {
      // Without a conversation, the question is the fleet's own request.
      if (unanswered && turnId && conversation.length > 0)
        await this.inbox.keep({ turnId, question, replyTo, cause: 'not_known' });
    },
  });

  constructor(
    private readonly db: Db,
    private readonly inbox: Inbox,
    { operations }: QuestionOperations,
    readonly lifecycle: QuestionsLifecycle,
  ) {
    this.operations = operations;
  }

  onUnanswered(question: OpenQuestion): Promise<boolean> {
    return this.inbox.keep(question);
  }

  onUnsupported({ turnId, question, topic, post: { replyTo } }: UnsupportedReply): Promise<boolean> {
    return this.inbox.keep({ turnId, question, topic, replyTo, cause: 'unsupported' });
  }

  async waiting(): Promise<Record<string, number>> {
    return { questions: await this.countOpen() };
  }

  async brief(): Promise<string[]> {
    const top = await findQuestions(this.db, { where: { state: 'open' }, orderBy: MOST_ASKED_FIRST, take: IN_BRIEF });
    if (top.length === 0) return [];
    const lines = top.map((question) => {
      const wording = clip(question.askings[0].text.replace(/\s+/g, ' '), BRIEF_CHARACTERS);
      return `${labelOf(question.id)}${unlinked(wording)}”, ${timesAsked(question)}`;
    });
    return [`Open questions: ${await this.countOpen()}. Send /questions to answer them.`, ...lines];
  }

  private countOpen(): Promise<number> {
    return this.db.question.count({ where: { state: 'open' } });
  }
}
