export const LIST_ITEM = /^\s*(?:[-*+]\s|[•–—]|\d+[.)]\s)\s*(.+)$/;
/** A bold line or a "Label:" ranks below every Markdown heading. */
export const LABEL_RANK = 7;

/** Letter case, curly apostrophes, Markdown marks and spacing make no difference to a phrase. */
export function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[*_`~]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function titleOf(line: string, next = ''): { rank: number; words: string; rest: string } | undefined {
  const hashes = /^\s*(#+)(.*)/.exec(line);
  if (hashes) return { rank: hashes[1]?.length ?? 1, words: plain(hashes[2] ?? ''), rest: '' };
  if (!line.trim() || LIST_ITEM.test(line)) return undefined;
  if (/^(?:={3,}|-{3,})\s*$/.test(next)) return { rank: next.startsWith('=') ? 1 : 2, words: plain(line), rest: '' };
  const label = /^([^:"“]{1,60}):(.*)|^\s*(\*\*.+\*\*|[A-Za-z ]+ (?:phrases|words|PHRASES|WORDS))\s*$/.exec(line);
  return label ? { rank: LABEL_RANK, words: plain(label[1] ?? label[3] ?? ''), rest: label[2] ?? '' } : undefined;
}
