import type { Chat, Tx } from '#db';

export function getChat(tx: Tx, id: number): Promise<Chat> {
  return tx.chat.findUniqueOrThrow({ where: { id } });
}

export function findChatAt(tx: Tx, address: string): Promise<Chat | null> {
  return tx.chat.findUnique({ where: { address } });
}

/** Unknown ids are left out. */
export async function chatsById(tx: Tx, ids: number[]): Promise<Map<number, Chat>> {
  const chats = await tx.chat.findMany({ where: { id: { in: [...new Set(ids)] } } });
  return new Map(chats.map((chat) => [chat.id, chat]));
}

export async function playgroundChatIds(tx: Tx): Promise<number[]> {
  const chats = await tx.chat.findMany({ where: { sandbox: true }, select: { id: true } });
  return chats.map(({ id }) => id);
}

export async function isPlaygroundChat(tx: Tx, id: number): Promise<boolean> {
  return (await tx.chat.count({ where: { id, sandbox: true } })) > 0;
}

/** The groups that the owner has marked as a team's. */
export async function teamChatIds(tx: Tx): Promise<number[]> {
  const chats = await tx.chat.findMany({ where: { team: true }, select: { id: true } });
  return chats.map(({ id }) => id);
}
