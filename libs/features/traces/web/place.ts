import type { Item } from '#portal/api';

/** Describes a chat, in words that can follow "in". */
export function placeOf({ title, kind, sandbox }: Item<'GET turns'>['chat']): string {
  if (sandbox) return 'the playground';
  return kind === 'dm' ? 'a private chat' : title || 'a group';
}
