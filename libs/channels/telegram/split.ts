import type { RichText } from '#channel';

const MESSAGE_LIMIT = 4096;
/** Telegram silently drops further entities, and a dropped link loses its address. */
const ENTITY_LIMIT = 100;
const BREAKS = ['\n\n', '\n', '. ', ' '];

const graphemes = new Intl.Segmenter();

/** Where the part that begins at `start` ends: before a code block that would be cut, or at a break in its second half. */
function endOfPart({ text, entities }: RichText, start: number, limit: number): number {
  const furthest = start + limit;
  const surplus = entities.filter(({ offset, length }) => offset + length > start)[ENTITY_LIMIT]?.offset ?? 0;
  if (surplus > start && surplus < furthest) {
    const line = text.lastIndexOf('\n', surplus) + 1;
    return line > start ? Math.min(line, surplus) : surplus;
  }
  if (furthest >= text.length) return text.length;

  const block = entities.find(
    ({ type, offset, length }) => type === 'pre' && offset < furthest && offset + length > furthest,
  );
  if (block && block.offset > start && block.length <= limit) return block.offset;

  const window = text.slice(start, furthest);
  for (const mark of BREAKS) {
    const at = window.lastIndexOf(mark);
    if (at >= limit / 2) return start + at + mark.length;
  }
  // Two units more, so that a character that straddles the limit is seen whole.
  const cluster = graphemes.segment(text.slice(start, furthest + 2)).containing(limit)?.index;
  return cluster ? start + cluster : furthest - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
}

function slice({ text, entities }: RichText, start: number, end: number): RichText {
  const clipped = entities.map((entity) => {
    const offset = Math.max(entity.offset, start);
    return { ...entity, offset: offset - start, length: Math.min(entity.offset + entity.length, end) - offset };
  });
  return { text: text.slice(start, end), entities: clipped.filter(({ length }) => length > 0) };
}

/** Parts that each fit in a message and are valid alone. Only white space between them is dropped. */
export function splitRichText(whole: RichText, limit = MESSAGE_LIMIT): RichText[] {
  const parts: RichText[] = [];
  for (let start = 0; start < whole.text.length;) {
    const end = endOfPart(whole, start, limit);
    const kept = whole.text.slice(start, end).trimEnd().length;
    if (kept > 0) parts.push(slice(whole, start, start + kept));
    start = end;
  }
  return parts;
}
