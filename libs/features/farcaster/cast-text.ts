import { type Content, renderContent, withoutStyles } from '#posts';

/** Farcaster counts UTF-8 bytes. */
export const CAST_BYTES = 1024;
const MOST_EMBEDS = 2;
const LINK = /https?:\/\/[^\s<>]*[^\s<>.,;:!?)'"]/g;

/** A post as Farcaster shows it: plain words, with its links as embeds. Undefined if it is too long. */
export function asCast(content: Content): { text: string; links: string[] } | undefined {
  const { text: styled, entities } = renderContent({ ...content, mention: undefined });
  const text = withoutStyles({ text: styled, entities: entities.filter(({ type }) => type !== 'text_link') });
  if (Buffer.byteLength(text) > CAST_BYTES) return undefined;
  const labelled = entities.flatMap((entity) => (entity.type === 'text_link' ? [entity.url] : []));
  return { text, links: [...new Set([...labelled, ...(text.match(LINK) ?? [])])].slice(0, MOST_EMBEDS) };
}
