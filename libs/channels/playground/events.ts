import { randomUUID } from 'node:crypto';
import { type IncomingMessage, type MessageEvent, readAddressing } from '#channel';
import { botAsPerson, chatOf, PEOPLE, PLAYGROUND, type Seat } from './rooms.js';

/** A line of the room that is being replied to. */
export type QuotedLine = Omit<NonNullable<IncomingMessage['repliedTo']>, 'isOwn'>;

function eventFrom(seat: Seat, message: Omit<IncomingMessage, 'topic' | 'sentAt' | 'from'>): MessageEvent {
  return {
    type: 'message',
    key: `${PLAYGROUND}:${randomUUID()}`,
    chat: chatOf(seat),
    message: { ...message, topic: 0, sentAt: Date.now(), from: PEOPLE[seat.as] },
  };
}

/** What is typed goes to the seat's bot, with no need to mention it. Undefined if the text names another bot. */
export function messageEvent(seat: Seat, typed: string, quoted?: QuotedLine): MessageEvent | undefined {
  const repliesToBot = quoted?.isBot ?? false;
  const { username } = botAsPerson(seat.bot);
  const read = readAddressing(typed, { username, inDm: seat.room === 'dm', pointsAtBot: !repliesToBot, repliesToBot });
  if (!read) return undefined;
  const command = read.command && { name: read.command.name };
  const repliedTo = quoted && { ...quoted, isOwn: repliesToBot };
  return eventFrom(seat, { ...read, messageId: randomUUID(), command, repliedTo });
}

export function tapEvent(seat: Seat, messageId: string, data: string): MessageEvent {
  return eventFrom(seat, { messageId, via: 'tap', text: '', tap: { id: randomUUID(), data } });
}
