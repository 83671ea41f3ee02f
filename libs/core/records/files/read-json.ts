import { z } from 'zod';
import { checkJson } from '#bounds';
import { describeError, Refusal } from '#errors';
import { type Grid, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, type SheetCell, tooManyColumns, tooManyRows } from './grid.js';

const MOST_VALUES = 1_000_000;

const JsonRow = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

function listIn(text: string): unknown[] {
  checkJson(text, MOST_VALUES);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`It is not valid JSON: ${describeError(error)}.`);
  }
  // The list may also be wrapped in an object: { "tasks": [...] }.
  const lists =
    json && typeof json === 'object' && !Array.isArray(json) ? Object.values(json).filter(Array.isArray) : [];
  const list: unknown = lists.length === 1 ? lists[0] : json;
  if (!Array.isArray(list)) throw new Refusal('It must be a list of objects, one for each record.');
  if (list.length > MOST_ROWS) throw tooManyRows();
  return list;
}

export function readJson(text: string): Grid {
  const list = listIn(text);
  const columns = new Map<string, number>();
  // Row by row, since zod would gather every fault of the whole file.
  const rows = list.map((given, index) => {
    if (given instanceof Object && Object.keys(given).length > MOST_COLUMNS) throw tooManyColumns(index + 1);
    const object = JsonRow.safeParse(given).data;
    if (!object)
      throw new Refusal(`Row ${index + 1} must be an object whose values are text, numbers, true, false or null.`);
    const row: SheetCell[] = [];
    for (const [key, value] of Object.entries(object)) {
      const column = columns.get(key) ?? columns.size;
      columns.set(key, column);
      row[column] = typeof value === 'number' ? value : String(value ?? '');
    }
    if (columns.size > MOST_COLUMNS || columns.size * list.length > MOST_CELLS)
      throw new Refusal('Its objects have too many different keys.');
    return row;
  });
  return { rows: [[...columns.keys()], ...rows], isList: true };
}
