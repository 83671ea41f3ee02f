import { isUtf8 } from 'node:buffer';
import { onThread } from '#bounds';
import { Refusal } from '#errors';
import { decodeText } from '#text';
import type { Findings } from './findings.js';
import { type Grid, MOST_CELLS, type SheetFile } from './grid.js';
import type { IsKnown } from './header.js';
import { readCsv } from './read-csv.js';
import { readJson } from './read-json.js';

const readWorkbook = onThread<Uint8Array, Grid[]>(new URL('workbook-thread.js', import.meta.url));

const DAMAGED = /\ufffd|\0/;
/** Read as Windows-1252, a word in another script becomes a run of accents and signs, such as "Èâàí". */
const GARBLED = /\ufffd|[\0\x80-\x9f]|[¡-ÿ]{4}|(?<![a-z])[À-ÿ]{3}(?![a-z])/i;
const WORD_BEYOND_ASCII = /[a-zA-Z]{0,20}\P{ASCII}\p{L}{0,20}/u;

/** A file that is not Unicode does not say how to read it, so the user is shown a word to check. */
function checkText(text: string, bytes: Buffer, findings: Findings): void {
  const isUnicode = isUtf8(bytes) || bytes.includes(0);
  const damage = text.search(isUnicode ? DAMAGED : GARBLED);
  if (damage >= 0)
    throw new Refusal(
      `Line ${text.slice(0, damage).split('\n', MOST_CELLS).length} is not readable text. Save it as "CSV UTF-8".`,
    );
  if (isUnicode) return;
  findings.note(`The file is not UTF-8. If "${WORD_BEYOND_ASCII.exec(text)?.[0]}" is misspelt, save it as "CSV UTF-8"`);
}

/** The cells of a CSV or JSON file, or of each sheet of a workbook. */
export async function readFile({ name, bytes }: SheetFile, isKnown: IsKnown, findings: Findings): Promise<Grid[]> {
  if (/\.(?:xls|ods|numbers)$/i.test(name)) throw new Refusal('Save the sheet as .xlsx or CSV, and import that.');
  if (/\.xls[xm]$/i.test(name) || bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return readWorkbook(bytes);

  const text = decodeText(bytes);
  checkText(text, bytes, findings);
  const isJson = /\.json$/i.test(name) || (!/\.[ct]sv$/i.test(name) && /^\s*[[{]/.test(text));
  return [isJson ? readJson(text) : readCsv(text, isKnown)];
}
