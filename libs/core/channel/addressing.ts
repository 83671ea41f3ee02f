import type { IncomingMessage } from './incoming.js';

const COMMAND = /^[/／](\w{1,32})(?:@(\w+))?(?![\w/])[\s:：]*/;
const MENTION = /(?<![\w@/])@(\w+)/g;

interface Circumstances {
  /** The bot's own @name. */
  username: string;
  inDm: boolean;
  /** The message points at the bot in some way other than by its @name. */
  pointsAtBot?: boolean;
  repliesToBot?: boolean;
  forwarded?: boolean;
}

interface Addressing extends Pick<IncomingMessage, 'via' | 'text'> {
  /** A bare command names no bot, so every bot in the group may see it. */
  command?: { name: string; isBare: boolean };
}

/** How a text addresses a bot, and what is left of it to answer. Undefined if it is not meant for that bot. */
export function readAddressing(written: string, circumstances: Circumstances): Addressing | undefined {
  const { username, inDm, pointsAtBot, repliesToBot, forwarded } = circumstances;
  const isMe = (name: string) => name.toLowerCase() === username.toLowerCase();
  const text = written.replace(new RegExp(`^@${username}\\b[\\s,:]*|\\s+@${username}$`, 'gi'), '');

  // Somebody else typed a forwarded command, so it is not run.
  const [typed, name, addressee] = (!forwarded && COMMAND.exec(text)) || [];
  if (typed && name) {
    if (addressee && !isMe(addressee)) return undefined;
    const isBare = !inDm && !addressee && text === written;
    return { via: 'command', text: text.slice(typed.length), command: { name: name.toLowerCase(), isBare } };
  }
  if (inDm) return { via: 'dm', text };
  const mentioned = [...written.matchAll(MENTION)].map((match) => match[1] ?? '');
  if (pointsAtBot || mentioned.some(isMe)) return { via: 'mention', text };
  return repliesToBot && !mentioned.some((other) => /bot$/i.test(other)) ? { via: 'reply', text } : undefined;
}
