import type { RichText } from '#channel';
import type { Content } from '../messages.js';
import { renderContent } from './render.js';

/** For a place that shows no styles. A style that changes the meaning is written out. */
export function withoutStyles({ text, entities }: RichText): string {
  const marks = entities.flatMap((entity) => {
    const [start, end] = [entity.offset, entity.offset + entity.length];
    if (entity.type === 'text_link') return [{ at: end, mark: ` (${entity.url})` }];
    if (entity.type === 'strikethrough') return [start, end].map((at) => ({ at, mark: '~~' }));
    if (entity.type !== 'blockquote') return [];
    return [...text.slice(start, end).matchAll(/^/gm)].map(({ index }) => ({ at: start + index, mark: '> ' }));
  });
  return marks
    .toSorted((a, b) => a.at - b.at)
    .reduceRight((marked, { at, mark }) => marked.slice(0, at) + mark + marked.slice(at), text);
}

/** A post's text without its Markdown, for a person to read and edit. */
export const editableText = ({ text, markdown }: Content): string => withoutStyles(renderContent({ text, markdown }));

/** A person's words are sent as they typed them, even in place of a model's Markdown. */
export const withTypedText = (content: Content, text: string): Content => ({
  ...content,
  text,
  markdown: content.markdown === undefined ? undefined : false,
});
