import { type Content, renderContent } from '#posts';

/** A part of a draft, as its reader gets it. */
export interface Passage {
  kind: 'prose' | 'code' | 'target';
  text: string;
}

/** The draft's prose, each of its pieces of code, and the target of each link that hides behind a label. */
export function passagesOf({ text, markdown }: Content): Passage[] {
  const shown = renderContent({ text, markdown });
  const passages: Passage[] = [];
  let prose = shown.text;
  for (const entity of shown.entities.toSorted((a, b) => b.offset - a.offset)) {
    if (entity.type === 'text_link') passages.push({ kind: 'target', text: entity.url });
    if (entity.type !== 'code' && entity.type !== 'pre') continue;
    const [start, end] = [entity.offset, entity.offset + entity.length];
    // Code that touches the word beside it is part of that word, as in bad.org/`pay`.
    if (
      /[\w/@]$|\w\.$/.test(prose.slice(Math.max(0, start - 2), start)) ||
      /^[./@-]?\w/.test(prose.slice(end, end + 2))
    )
      continue;
    passages.push({ kind: 'code', text: prose.slice(start, end) });
    prose = `${prose.slice(0, start)} ${prose.slice(end)}`;
  }
  return [{ kind: 'prose', text: prose }, ...passages];
}
