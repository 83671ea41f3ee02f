import type { PastTurn, Update } from '#conversations';
import { HOUR_MS } from '#time';

/** After a pause this long, a message starts a fresh conversation. */
const LONG_PAUSE_MS = 4 * HOUR_MS;

/** Whether the history, or the message that is replied to, may hold words of someone other than the asker. */
export function quotesOthers(history: PastTurn[], { from, repliedTo }: Update): boolean {
  // The quoted message may hold anybody's words, unless it is the asker's own or a reply from this conversation.
  const quotesPost =
    repliedTo && repliedTo.from.id !== from.id && !history.some(({ reply }) => reply && reply === repliedTo.text);
  return Boolean(quotesPost) || history.some((turn) => !isOwn(turn, from.id) || turn.replyQuotesOthers);
}

/**
 * The history without the other people's words from before the latest long pause. Each reply inherits such words from
 * the one before, so without this an editor would have to confirm every write for ever. The asker's own messages stay.
 */
export function freshStart(history: PastTurn[], askerId: string, now: number): PastTurn[] {
  const lastOld = history.findLastIndex(({ at }, index) => (history[index + 1]?.at ?? now) - at >= LONG_PAUSE_MS);
  const old = history
    .slice(0, lastOld + 1)
    .filter((turn) => isOwn(turn, askerId))
    .map((turn) => (turn.replyQuotesOthers ? { ...turn, reply: '', replyQuotesOthers: false } : turn));
  return [...old, ...history.slice(lastOld + 1)];
}

const isOwn = ({ userId, forwarded }: PastTurn, askerId: string) => userId === askerId && !forwarded;
