import { Refusal } from '#errors';

export const MOST_ROWS = 50_000;
export const MOST_CELLS = 2_000_000;
/** Only filled columns count, because a spreadsheet may add thousands of empty ones. */
export const MOST_COLUMNS = 1000;

export interface SheetFile {
  name: string;
  bytes: Buffer;
}

/** A number comes from a workbook or from JSON, so its decimal mark is certain. Undefined is a cell that the row lacks. */
export type SheetCell = string | number | undefined;

/** A file's cells, or those of one sheet of a workbook. */
export interface Grid {
  name?: string;
  rows: SheetCell[][];
  /** Made from JSON: the first row holds the keys, and every other row is a record. */
  isList?: boolean;
}

export const textOf = (cell: SheetCell) => String(cell ?? '').trim();

export const filledIn = (row: SheetCell[]) => row.map(textOf).filter(Boolean);

export const tooManyRows = () => new Refusal(`There are more than ${MOST_ROWS} rows. Split the file.`);
export const tooManyColumns = (row: number) => new Refusal(`Row ${row} has more than ${MOST_COLUMNS} columns.`);

/** A, B, … Z, AA, as a spreadsheet names its columns. */
export function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
