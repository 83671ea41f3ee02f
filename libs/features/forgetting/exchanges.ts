import { cardsOfTurns } from '#approvals';
import { turnsUnderWay, unfinishedTurnWork } from '#bus';
import { botTextsInTurns, type TurnMessage, turnsAround } from '#conversations';
import type { Tx } from '#db';
import { turnsWithModelCalls } from '#models';
import { postTextsOfTurns } from '#posts';

/** A turn, with what the bots made of it. */
export interface Exchange extends TurnMessage {
  /** All that the bots wrote or stored for it. */
  answers: string[];
  isUnderWay: boolean;
  calledModel: boolean;
}

const stringsIn = (value: unknown): string[] => {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
};

async function answersByTurn(tx: Tx, ids: string[]): Promise<Map<string, string[]>> {
  const setAside = (await unfinishedTurnWork(tx)).filter(({ state }) => state === 'set aside');
  const answers = new Map(ids.map((id) => [id, [] as string[]]));
  for (const { turnId, texts } of [
    ...(await botTextsInTurns(tx, ids)),
    ...(await cardsOfTurns(tx, ids)),
    ...setAside.map((work) => ({ turnId: work.turnId, texts: stringsIn(work.message) })),
    ...(await postTextsOfTurns(tx, ids)),
  ])
    answers.get(turnId)?.push(...texts);
  return answers;
}

/** In pages, oldest first: all forwarded turns, and the turns of the member's, the owner's and the team's chats. */
export async function* exchangesAround(tx: Tx, userId: string, ownerChatIds: number[]): AsyncGenerator<Exchange[]> {
  for await (const turns of turnsAround(tx, userId, ownerChatIds)) {
    const ids = turns.map(({ id }) => id);
    // Read before the answers, so that a turn which counts as finished has all of its answers read.
    const underWay = await turnsUnderWay(tx);
    const answers = await answersByTurn(tx, ids);
    const calledModel = await turnsWithModelCalls(tx, ids);
    yield turns.map((turn) => ({
      ...turn,
      answers: answers.get(turn.id) ?? [],
      isUnderWay: underWay.has(turn.id),
      calledModel: calledModel.has(turn.id),
    }));
  }
}
