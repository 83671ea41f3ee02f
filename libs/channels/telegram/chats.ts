import type { ChatRef } from '#channel';

export const TELEGRAM = 'telegram';

/** A private chat has its person's id, whichever bot it is with. A group's id is negative. */
export function chatRef(id: number | string, title = ''): ChatRef {
  const externalId = String(id);
  return { channel: TELEGRAM, externalId, kind: externalId.startsWith('-') ? 'group' : 'dm', title, sandbox: false };
}
