import type { Escalation } from '#config';
import type { Content } from './messages.js';

/** The line that notifies an escalation topic's contact. */
export function mentionOf(
  { contact, topic }: Pick<Escalation, 'contact' | 'topic'>,
  ownerId: string | null,
): Content['mention'] {
  if (contact.startsWith('@')) return { label: `cc ${contact}` };
  if (contact === 'owner') return { label: 'cc the owner', userId: ownerId ?? undefined };
  return { label: `cc the ${topic} contact`, userId: contact };
}
