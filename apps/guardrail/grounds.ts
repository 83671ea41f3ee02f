import { type BotContext, standingOf } from '#bots';
import type { Grounds, Message } from '#models';
import type { Generation, Said } from '#posts';
import type { Block, ModelMessage } from '#prompts';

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

export function groundsOf(generation: Generation, persona: string, context: BotContext): Grounds {
  const said = conversationOf(generation).map(({ userId, ...words }): Message => ({
    ...words,
    role: userId === undefined ? 'bot' : standingOf(context, userId),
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
