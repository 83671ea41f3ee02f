import type { Place } from '#bots';
import { type TurnWork, unfinishedTurnWork } from '#bus';
import { Request, turnsById } from '#conversations';
import type { Tx } from '#db';
import { Content, parkedAnswers, postIn, type StoredPost } from '#posts';

/** An answer that its asker has not been sent yet. */
export interface UnsentReply extends Place {
  turnId: string;
  bot: string;
  question: string;
  /** All that it would show. Undefined until it is written. */
  text?: string;
  /** A persona has written it or is writing it, with the conversation's history and the skills' context. */
  isPersonas: boolean;
  /** A persona or a command has written it or is writing it. */
  isBegun: boolean;
}

type Progress = Pick<UnsentReply, 'text' | 'isPersonas' | 'isBegun'>;

const shown = ({ header, text, footer }: Content) => [header, text, footer].filter(Boolean).join('\n');

function progressOf({ message, state }: TurnWork): Progress {
  const post = postIn(message);
  if (post) return { text: shown(post.content), isPersonas: Boolean(post.remember), isBegun: true };
  const request = Request.safeParse(message).data;
  // A request that still waits has no prompt yet.
  const isBegun = request !== undefined && state === 'running';
  return { isPersonas: isBegun && !request.action, isBegun };
}

function parkedOf({ content }: StoredPost): Progress {
  return { text: shown(content), isPersonas: Boolean(content.markdown), isBegun: true };
}

/** The replies that are in a queue, and those that wait to be approved or resent. */
export async function unsentReplies(tx: Tx): Promise<UnsentReply[]> {
  const moving = await unfinishedTurnWork(tx);
  const parked = await parkedAnswers(tx);
  const replies = [
    ...moving.map((work) => ({ turnId: work.turnId, ...progressOf(work) })),
    ...parked.map((post) => ({ turnId: post.turnId, ...parkedOf(post) })),
  ];
  const byId = await turnsById(
    tx,
    replies.flatMap(({ turnId }) => turnId ?? []),
  );
  return replies.flatMap((reply) => {
    const turn = byId.get(reply.turnId ?? '');
    if (!turn) return [];
    const { id: turnId, bot, chatId, topic, text: question } = turn;
    return { ...reply, turnId, bot, chatId, topic, question };
  });
}
