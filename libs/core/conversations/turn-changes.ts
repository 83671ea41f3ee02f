// Changes to a turn that are made outside the commit of one of its stages. A stage uses `traceStep`.
import type { Tx } from '#db';
import type { TurnOutcome } from './trace.js';

/** Changes only a turn whose outcome is still `from`. */
export async function changeOutcome(
  tx: Tx,
  turnId: string | null | undefined,
  { from, to }: { from: TurnOutcome; to: TurnOutcome },
): Promise<void> {
  if (turnId) await tx.turn.updateMany({ where: { id: turnId, outcome: from }, data: { outcome: to } });
}

/** Corrects a reply in the conversation's history, so that the bot does not repeat the mistake. */
export async function rewriteReply(
  tx: Tx,
  turnId: string | null,
  { from, to }: { from: string; to: string },
): Promise<void> {
  if (turnId) await tx.turn.updateMany({ where: { id: turnId, reply: from }, data: { reply: to } });
}

/** Keeps these turns out of later prompts. */
export async function dropFromHistory(tx: Tx, ids: string[]): Promise<void> {
  await tx.$executeRaw`UPDATE "Turn" SET reply = NULL WHERE id = ANY (${ids}::uuid[])`;
}

/** Keeps all of a chat's turns out of later prompts. */
export async function clearHistory(tx: Tx, chatId: number): Promise<void> {
  await tx.turn.updateMany({ where: { chatId, reply: { not: null } }, data: { reply: null } });
}

/** For turns that are too old for their message to be delivered a second time. */
export async function pruneUpdateKeys(tx: Tx, before: Date): Promise<void> {
  await tx.turn.updateMany({
    where: { updateKey: { not: null }, createdAt: { lt: before } },
    data: { updateKey: null },
  });
}

/** After a restore, marks those of these turns that are still pending. */
export async function markDeliveryUnknown(tx: Tx, ids: string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Turn" SET outcome = 'delivery_unknown' WHERE outcome = 'pending' AND id = ANY (${ids}::uuid[])`;
}

/** A turn's update or request as if it had just been sent, so that it is not refused as too old. */
export function asJustSent(message: unknown): unknown {
  if (typeof message !== 'object' || message === null) return message;
  if ('update' in message) return { ...message, update: asJustSent(message.update) };
  return 'sentAt' in message ? { ...message, sentAt: Date.now() } : message;
}
