import { CsvError, parse } from 'csv-parse/sync';
import { checkCount } from '#bounds';
import { Refusal } from '#errors';
import { unguard } from './formulas.js';
import { type Grid, MOST_CELLS, MOST_ROWS, tooManyRows } from './grid.js';
import { byFit, findHeader, HEADER_WITHIN, type IsKnown } from './header.js';

const DELIMITERS = [',', ';', '\t', '|'];
const OPTIONS = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'], trim: true };

/** The delimiter is the one that gives the best header. */
function delimiterOf(text: string, isKnown: IsKnown): string {
  const top = text.slice(0, 20_000);
  const [best] = DELIMITERS.map((delimiter) => {
    const rows = parse(top, { ...OPTIONS, delimiter, skip_records_with_error: true, to: HEADER_WITHIN });
    return { delimiter, ...findHeader({ rows }, isKnown) };
  }).toSorted((a, b) => byFit(a, b) || b.width - a.width);
  return best?.delimiter ?? ',';
}

export function readCsv(text: string, isKnown: IsKnown): Grid {
  const delimiter = delimiterOf(text, isKnown);
  checkCount(text, new RegExp(`[${delimiter}\n]`, 'g'), MOST_CELLS, 'cells');
  try {
    // Twice the limit, since empty rows do not count towards it.
    const to = MOST_ROWS * 2 + HEADER_WITHIN;
    const rows = parse(text, { ...OPTIONS, delimiter, to });
    if (rows.length === to) throw tooManyRows();
    return { rows: rows.map((cells) => cells.map(unguard)) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Refusal(`Row ${Number(error['records']) + 1} has a quotation mark that is not closed properly.`);
  }
}
