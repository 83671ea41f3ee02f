import { filledIn, type Grid, MOST_COLUMNS } from './grid.js';

/** How far down a header may be, under a title and notes. */
export const HEADER_WITHIN = 20;

export type IsKnown = (heading: string) => boolean;

export interface Header {
  /** Its place in the grid, from 0. */
  index: number;
  /** How many of its cells name a field. */
  known: number;
  /** How many are filled. */
  width: number;
}

/** Sorts the better header first. A row of one cell is more likely a title. */
export const byFit = (a: Header, b: Header) => b.known - a.known || Number(b.width > 1) - Number(a.width > 1);

/** The first row that names the most fields. If none names any, it is the first of the widest rows. */
export function findHeader({ rows, isList }: Grid, isKnown: IsKnown): Header {
  const candidates = rows.slice(0, isList ? 1 : HEADER_WITHIN).map((row, index) => {
    const headings = filledIn(row).slice(0, MOST_COLUMNS);
    return { index, known: headings.filter(isKnown).length, width: headings.length };
  });
  const [best] = candidates.toSorted((a, b) => byFit(a, b) || (a.known ? 0 : b.width - a.width));
  return best ?? { index: 0, known: 0, width: 0 };
}
