import type { Generation } from '#posts';

/** All that others said in the conversation that the model saw. */
export function membersWords({ messages }: Generation): string {
  return messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) =>
      typeof content === 'string' ? content : content.map((block) => (block.type === 'text' ? block.text : '')),
    )
    .join('\n');
}
