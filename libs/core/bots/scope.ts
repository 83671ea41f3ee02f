import type { Chat } from '#db';
import type { Role } from './people.js';

/** Where something that is stored may be used: in one chat, by the team, or anywhere. */
export type Scope = { chatId: number } | 'team' | 'everyone';

type Room = Pick<Chat, 'id' | 'kind' | 'team' | 'sandbox'>;

/** The chat that would see it. A DM counts as the team's only when `roles` shows that it is the owner's. */
export interface Audience {
  chat: Pick<Room, 'id'> & Partial<Room>;
  roles?: ReadonlySet<Role>;
}

/** A DM, a team's group or a room of the playground. Nothing leaves one without the owner's word. */
export function isPrivateChat({ kind, team, sandbox }: Omit<Room, 'id'>): boolean {
  return kind === 'dm' || team || sandbox;
}

/**
 * The scope of work that was asked for in a chat. Work from a private chat stays private if the group is opened later.
 */
export function scopeOf(chat: Room, wasPrivate = false): Scope {
  return wasPrivate || isPrivateChat(chat) ? { chatId: chat.id } : 'everyone';
}

/** The one rule for whether something may be shown in a chat, or put in a prompt that answers there. */
export function mayUse(scope: Scope, { chat, roles }: Audience): boolean {
  if (scope === 'everyone') return true;
  if (scope === 'team') return Boolean(chat.kind === 'group' ? chat.team : roles?.has('owner'));
  return scope.chatId === chat.id;
}
