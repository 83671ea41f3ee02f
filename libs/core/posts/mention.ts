import type { Escalation } from '#config';
import type { Content } from './messages.js';

/** The line that notifies an escalation topic's contact. The owner has a list of questions instead. */
export function mentionOf(
  { contact, topic }: Pick<Escalation, 'contact' | 'topic'>,
  ownerId: string | null,
): Content['mention'] {
  if (contact.startsWith('@')) return { label: `cc ${contact}` };
  if (contact === 'owner' || contact === ownerId) return undefined;
  return { label: `cc the ${topic} contact`, userId: contact };
}
