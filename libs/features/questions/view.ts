import { z } from 'zod';
import { AskingCause, QuestionState } from '#db';
import type { FullQuestion } from './question.js';

const AskingView = z.object({
  turnId: z.uuid(),
  text: z.string(),
  asker: z.string(),
  bot: z.string(),
  chat: z.string().nullable().describe("The group's title, or null for a DM"),
  cause: z.enum(AskingCause),
  topic: z.string().nullable().describe('The escalation topic'),
  at: z.date(),
});

export const QuestionView = z.object({
  id: z.int(),
  text: z.string().describe('Its first wording'),
  count: z.int().describe('How often it was asked'),
  state: z.enum(QuestionState),
  isPrivate: z.boolean().describe("It was asked in a DM or a team's group"),
  wasRestored: z.boolean().describe('It was open in a backup, and may have been answered since'),
  answer: z.string().nullable(),
  answeredBy: z.string().nullable(),
  entryId: z.int().nullable().describe('Its entry in the knowledge graph'),
  askings: z.array(AskingView),
});

export function viewOf(question: FullQuestion): z.infer<typeof QuestionView> {
  const { id, state, wasRestored, answer, entryId, askings } = question;
  return {
    id,
    text: askings[0].text,
    count: askings.length,
    state,
    isPrivate: question.onlyInChatId !== null,
    wasRestored,
    answer,
    answeredBy: question.answererName,
    entryId,
    askings: askings.map(({ turnId, text, turn, bot, chat, cause, escalation }) => ({
      turnId,
      text,
      asker: turn.userName,
      bot,
      chat: chat.kind === 'dm' ? null : chat.title,
      cause,
      topic: escalation,
      at: turn.createdAt,
    })),
  };
}
