import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import { threadEntry } from '#bounds';
import { Refusal } from '#errors';
import { type Grid, MOST_CELLS, type SheetCell } from './grid.js';
import { asText } from './units.js';
import { currenciesIn, DITTO, IN_CURRENCY, repair } from './workbook-xml.js';

const UNPACKED_MIB = 64;
const MOST_PARTS = 2000;
const MOST_CHARACTERS = 50_000_000;

/** Unpacks the XML within the limits, since the reader has none, and packs it again without compression. */
function repack(bytes: Uint8Array): Uint8Array {
  let [size, count] = [0, 0];
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!/^xl\/.*\.(?:xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > UNPACKED_MIB * 2 ** 20 || ++count > MOST_PARTS)
        throw new Refusal(`Unpacked, it is larger than ${UNPACKED_MIB} MiB. Save the sheet that you need as CSV.`);
      return true;
    },
  });
  const currencies = currenciesIn(strFromU8(parts['xl/styles.xml'] ?? new Uint8Array()));
  for (const [name, part] of Object.entries(parts)) parts[name] = strToU8(repair(name, strFromU8(part), currencies));
  return zipSync(parts, { level: 0 });
}

/** A workbook's dates have no zone. The reader gives them as UTC, and a time alone as a time on the calendar's day zero. */
function showDate(date: Date): string {
  const [day = '', time = ''] = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().split(/[T.]/);
  const clock = time.replace(/:00$/, '');
  if (day < '1900' || day === '1904-01-01') return clock;
  return clock === '00:00' ? day : `${day} ${clock}`;
}

function cellOf(value: unknown): SheetCell {
  if (value instanceof Date) return showDate(value);
  if (typeof value === 'boolean') return String(value);
  // A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3 there.
  if (typeof value === 'number') return Number(value.toPrecision(15));
  if (typeof value !== 'string') return '';
  const [number, currency] = value.split(IN_CURRENCY, 2);
  if (!currency) return value;
  const amount = asText(cellOf(Number(number)));
  return /\p{Sc}$/u.test(currency) ? currency + amount : `${amount} ${currency}`;
}

/** A cell that is merged over several rows counts for each of them. An amount does not, or it would be counted twice. */
function cellsOf(data: unknown[][]): SheetCell[][] {
  let above: unknown[] = [];
  const inherited = (value: unknown) => (typeof value === 'number' || String(value).includes(IN_CURRENCY) ? '' : value);
  return data.map((row) => {
    above = row.map((value, at) => (value === DITTO ? inherited(above[at]) : value));
    return above.map(cellOf);
  });
}

async function readWorkbook(bytes: Uint8Array): Promise<Grid[]> {
  let sheets;
  try {
    sheets = await readXlsxFile(new Blob([repack(bytes)]));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('It is not a workbook that I can open. Save it as .xlsx or CSV, without a password.');
  }
  const grids = sheets.map(({ sheet, data }) => ({ name: sheet, rows: cellsOf(data) }));
  // Many cells can share one long text, and each gets its own copy when it leaves this thread.
  let [cells, characters] = [0, 0];
  for (const row of grids.flatMap(({ rows }) => rows)) {
    cells += row.length;
    for (const cell of row) if (typeof cell === 'string') characters += cell.length;
    if (cells > MOST_CELLS || characters > MOST_CHARACTERS)
      throw new Refusal('It has too many cells, or too much text. Save the sheet that you need as CSV.');
  }
  return grids;
}

export default threadEntry(readWorkbook);
