import { z } from 'zod';
import { PLAYGROUND_MEMBER, PLAYGROUND_OWNER } from '#bots';
import type { ChatRef, Person } from '#channel';

export const PLAYGROUND = 'playground';

/** Which bot the owner talks to, in which room, and as whom. */
export const Seat = z.object({
  bot: z.string(),
  room: z.enum(['dm', 'group', 'team']).default('dm'),
  as: z.enum(['owner', 'member']).default('owner'),
});
export type Seat = z.infer<typeof Seat>;

export const PEOPLE: Record<Seat['as'], Person> = {
  owner: { id: PLAYGROUND_OWNER, name: 'Owner' },
  member: { id: PLAYGROUND_MEMBER, name: 'Member' },
};

const GROUPS = {
  group: { id: '-1', title: 'Playground group' },
  team: { id: '-2', title: 'Playground team' },
};

/** Every bot can have the same id, because a reply always goes to the bot whose post it answers. */
export function botAsPerson(name: string): Person & { username: string } {
  return { id: `${PLAYGROUND}:3`, name, username: `${name.replaceAll('-', '_')}_bot` };
}

/** A private room has its person's id, without the prefix. */
export function chatRef(id: string, title = ''): ChatRef {
  const externalId = id.replace(`${PLAYGROUND}:`, '');
  return { channel: PLAYGROUND, externalId, kind: externalId.startsWith('-') ? 'group' : 'dm', title, sandbox: true };
}

export function chatOf({ room, as }: Seat): ChatRef {
  return room === 'dm' ? chatRef(PEOPLE[as].id, PEOPLE[as].name) : chatRef(GROUPS[room].id, GROUPS[room].title);
}

export const addressOf = (seat: Seat) => `${PLAYGROUND}:${chatOf(seat).externalId}`;
