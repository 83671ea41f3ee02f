import type { BotContext } from '#bots';
import type { Grounds, Message } from '#models';
import type { Generation, Said } from '#posts';
import type { Block, ModelMessage } from '#prompts';

type Roles = BotContext['roles'];

const blocksOf = ({ content }: ModelMessage): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

/** A reply that does not say who said what is judged with all that its model read, as a member's words. */
function conversationOf({ conversation, askerId, messages, question }: Generation): Said[] {
  if (conversation || askerId === undefined) return conversation ?? [];
  const read = messages.map((message) => ({
    text: blocksOf(message)
      .flatMap((block) => (block.type === 'text' ? block.text : []))
      .join('\n'),
    userId: message.role === 'user' ? '' : undefined,
  }));
  return [...read, { text: question, userId: '' }];
}

/** The people who speak in the conversation, whose roles the judge needs. */
export function speakersIn({ conversation = [] }: Generation): string[] {
  return [...new Set(conversation.flatMap(({ userId }) => userId || []))];
}

export function groundsOf(generation: Generation, persona: string, roles: Map<string, Roles>): Grounds {
  const roleOf = (userId: string) => (['owner', 'editor'] as const).find((role) => roles.get(userId)?.has(role));
  const said = conversationOf(generation).map(({ userId, ...words }): Message => ({
    ...words,
    role: userId === undefined ? 'bot' : (roleOf(userId) ?? 'member'),
  }));
  return {
    persona,
    earlier: said.slice(0, -1),
    question: said.at(-1) ?? { role: 'fleet', text: generation.question },
    evidence: generation.evidence.map((piece) => (typeof piece === 'string' ? { text: piece } : piece)),
    photos: generation.messages.flatMap(blocksOf).filter((block) => block.type === 'image'),
    proposal: generation.proposal,
  };
}
