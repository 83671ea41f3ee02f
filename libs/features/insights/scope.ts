import { DateTime } from 'luxon';
import { chatsById, mayUse } from '#bots';
import type { Basis, Candidate, Insight, Tx } from '#db';
import { localDay } from '#time';

const FRESH_DAYS = 90;
const TRUST: Basis[] = ['members', 'team', 'owner'];

export const ORIGINS = { members: 'members', team: 'the team', owner: 'you' };

const rankOf = ({ basis, explicit }: Candidate) => TRUST.indexOf(basis) + Number(explicit);

type Scoped = Pick<Insight, 'chatId' | 'basis' | 'bot'>;

/** An insight learned only from members is used only by the bot that heard it, and not by other bots in that chat. */
export function isUsedIn({ chatId, basis, bot }: Scoped, place: { chatId: number | null; bot: string }): boolean {
  if (chatId === null) return true;
  if (place.chatId === null) return false;
  return mayUse({ chatId }, { chat: { id: place.chatId } }) && (basis !== 'members' || bot === place.bot);
}

export const byTrust = (a: Candidate, b: Candidate) => rankOf(b) - rankOf(a) || (a.id < b.id ? -1 : 1);

/** The chat that an insight made from this candidate would be limited to, or null for the whole fleet. */
export function reachOf({ private: isPrivate, basis, chatId }: Candidate): number | null {
  return isPrivate || basis === 'members' ? chatId : null;
}

/** Insights go stale at midnight, so that no prompt changes in the middle of a day. */
export function staleBefore(zone: string): Date {
  return DateTime.fromISO(localDay(zone), { zone }).minus({ days: FRESH_DAYS }).toJSDate();
}

/** The update for when the owner shares an insight with the whole fleet. */
export const shared = () => ({ chatId: null, basis: 'owner', reviewed: true, referredAt: new Date() }) as const;

/** Returns a function that describes where each of these insights is used. */
export async function describeScopes(tx: Tx, insights: Scoped[]): Promise<(insight: Scoped) => string> {
  const chats = await chatsById(
    tx,
    insights.flatMap(({ chatId }) => chatId ?? []),
  );
  return ({ chatId, basis, bot }) => {
    if (chatId === null) return 'the whole fleet';
    const chat = chats.get(chatId);
    const place = chat?.kind === 'dm' ? `a private chat${chat.title && ` (${chat.title})`}` : chat?.title || 'a group';
    return basis === 'members' ? `${bot} in ${place}` : place;
  };
}
