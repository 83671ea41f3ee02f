import type { Generation } from '#posts';

function saidBy(speaker: 'user' | 'assistant', { messages }: Generation): string[] {
  return messages
    .filter(({ role }) => role === speaker)
    .flatMap(({ content }) =>
      typeof content === 'string' ? content : content.map((block) => (block.type === 'text' ? block.text : '')),
    );
}

/** All that others said in the conversation that the model saw. */
export const membersWords = (generation: Generation): string => saidBy('user', generation).join('\n');

export const latestReply = (generation: Generation): string => saidBy('assistant', generation).at(-1) ?? '';
