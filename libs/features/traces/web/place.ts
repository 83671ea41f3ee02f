import type { Item } from '#portal/api';

/** Describes a chat, in words that can follow "in". */
export function placeOf({ title, kind, channel }: Item<'GET turns'>['chat']): string {
  if (channel === 'playground') return 'the playground';
  return kind === 'dm' ? 'a private chat' : title || 'a group';
}
