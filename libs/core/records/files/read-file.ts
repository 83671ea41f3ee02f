import { onThread } from '#bounds';
import { Refusal } from '#errors';
import { decodeText } from '#text';
import { type Grid, MOST_CELLS, type SheetFile } from './grid.js';
import type { IsKnown } from './header.js';
import { readCsv } from './read-csv.js';
import { readJson } from './read-json.js';

const readWorkbook = onThread<Uint8Array, Grid[]>(new URL('workbook-thread.js', import.meta.url));

/** The cells of a CSV or JSON file, or of each sheet of a workbook. */
export async function readFile({ name, bytes }: SheetFile, isKnown: IsKnown): Promise<Grid[]> {
  if (/\.(?:xls|ods|numbers)$/i.test(name)) throw new Refusal('Save the sheet as .xlsx or CSV, and import that.');
  if (/\.xls[xm]$/i.test(name) || bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return readWorkbook(bytes);

  const text = decodeText(bytes);
  const damage = text.search(/\ufffd|\0/);
  if (damage >= 0)
    throw new Refusal(
      `Line ${text.slice(0, damage).split('\n', MOST_CELLS).length} is not readable text. Save it as "CSV UTF-8".`,
    );
  const isJson = /\.json$/i.test(name) || (!/\.[ct]sv$/i.test(name) && /^\s*[[{]/.test(text));
  return [isJson ? readJson(text) : readCsv(text, isKnown)];
}
