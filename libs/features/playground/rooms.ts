import type { Chat, User } from 'grammy/types';
import { z } from 'zod';
import type { BotAccount } from '#conversations';

/** Whom the owner talks to, where, and as whom. */
export const Seat = z.object({
  bot: z.string(),
  room: z.enum(['dm', 'group', 'team']).default('dm'),
  as: z.enum(['owner', 'member']).default('owner'),
});
export type Seat = z.infer<typeof Seat>;

/** Read from the playground's channel, these ids become PLAYGROUND_OWNER and PLAYGROUND_MEMBER. */
export const USERS: Record<Seat['as'], User> = {
  owner: { id: 1, is_bot: false, first_name: 'Owner' },
  member: { id: 2, is_bot: false, first_name: 'Member' },
};

/** Every bot can have the same id, because a reply always goes to the bot whose post it answers. */
export function accountOf(bot: string): BotAccount {
  return { channel: 'playground', id: 3, username: `${bot.replaceAll('-', '_')}_bot` };
}

export function chatOf({ room, as }: Seat): Chat.PrivateChat | Chat.SupergroupChat {
  if (room === 'dm') return { id: USERS[as].id, type: 'private', first_name: USERS[as].first_name };
  return room === 'team'
    ? { id: -2, type: 'supergroup', title: 'Playground team' }
    : { id: -1, type: 'supergroup', title: 'Playground group' };
}

export const addressOf = (seat: Seat) => `playground:${chatOf(seat).id}`;
