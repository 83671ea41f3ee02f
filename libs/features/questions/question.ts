import { chatsById } from '#bots';
import { turnsById } from '#conversations';
import type { Asking, Chat, Prisma, Question, Turn, Tx } from '#db';
import { Refusal } from '#errors';

export type Asked = Asking & { turn: Turn; chat: Chat; text: string };

/** A question with its askings, oldest first. */
export type FullQuestion = Question & { askings: [Asked, ...Asked[]] };

export const MOST_ASKED_FIRST: Prisma.QuestionOrderByWithRelationInput[] = [
  { askings: { _count: 'desc' } },
  { id: 'asc' },
];

/** Changes take turns, so that nobody joins a question while it is being answered, and it is answered once. */
export async function lockQuestions(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('questions'))`;
}

export const wordingOf = ({ text }: Turn): string => text.replace(/^\/\w+\s*/, '');

export async function findQuestions(
  tx: Tx,
  query: Pick<Prisma.QuestionFindManyArgs, 'where' | 'orderBy' | 'skip' | 'take'>,
): Promise<FullQuestion[]> {
  const questions = await tx.question.findMany({ ...query, include: { askings: { orderBy: { turnId: 'asc' } } } });
  const turns = await turnsById(
    tx,
    questions.flatMap(({ askings }) => askings.map(({ turnId }) => turnId)),
  );
  const chats = await chatsById(
    tx,
    [...turns.values()].map(({ chatId }) => chatId),
  );
  return questions.flatMap((question) => {
    const [first, ...rest] = question.askings.flatMap((asking) => {
      const turn = turns.get(asking.turnId);
      const chat = turn && chats.get(turn.chatId);
      return chat ? { ...asking, turn, chat, text: asking.quoted ?? (wordingOf(turn) || '(a photo or a file)') } : [];
    });
    return first ? { ...question, askings: [first, ...rest] } : [];
  });
}

export async function getQuestion(tx: Tx, id: number): Promise<FullQuestion> {
  const [question] = await findQuestions(tx, { where: { id } });
  if (!question) throw new Refusal('That question is no longer there.', 'not_found');
  return question;
}

/** Each person's latest asking in each place. Anonymous askers cannot be told apart, so each of theirs counts. */
export function askersOf({ askings }: FullQuestion): Asked[] {
  const keyOf = ({ turn }: Asked) => [turn.userId || turn.id, turn.chatId, turn.topic].join();
  return [...new Map(askings.map((asked) => [keyOf(asked), asked])).values()];
}

export const timesAsked = ({ askings: { length } }: FullQuestion): string =>
  length === 1 ? 'asked once' : `asked ${length} times`;

/** How every post that quotes a question begins the quotation, so that an erasure can find those posts. */
export const labelOf = (id: number): string => `Question ${id}: “`;
