import { z } from 'zod';
import { Refusal } from '#errors';

/** What the user may decide about an import. All of it is optional. */
export const ImportChoices = z.object({
  sheet: z.string().max(100).optional().describe("A workbook's sheet, by name"),
  columns: z.record(z.string(), z.string()).optional().describe('Headings, each with its field, or "" to leave it out'),
  defaults: z.record(z.string(), z.string()).optional().describe('Fields, each with the value for rows that have none'),
  dates: z.enum(['day first', 'month first']).optional(),
  decimal: z.enum(['point', 'comma']).optional(),
  prices: z.enum(['each', 'total']).optional().describe('Whether a price beside a quantity is for one or for all'),
  addOnly: z.boolean().optional().describe('A row without an id never changes a record of the same name'),
  restoreRemoved: z.boolean().optional().describe('An export brings back the records that were removed since'),
  skipBadRows: z.boolean().optional(),
});
export type ImportChoices = z.infer<typeof ImportChoices>;

/** Row 0 stands for the whole file. */
const RowRemark = z.object({ row: z.int(), text: z.string() });
export type RowRemark = z.infer<typeof RowRemark>;

/** Something that the file leaves open. Without an answer, it stops the import. */
const Question = z.object({
  /** The choice that answers it. `defaults` are for the `field`. */
  about: z.enum(['dates', 'decimal', 'prices', 'defaults']),
  field: z.string().optional(),
  text: z.string(),
  /** Empty if the answer is free text. */
  options: z.array(z.string()),
  answer: z.string().optional(),
});
export type Question = z.infer<typeof Question>;

const Listing = z.object({ count: z.int(), first: z.array(RowRemark) });
type Listing = z.infer<typeof Listing>;

export const ImportReport = z.object({
  summary: z.string(),
  /** For `undo`. Absent from a preview, and when nothing changed. */
  id: z.int().optional(),
  /** Identifies these changes. An import that is given it as `expect` makes no others. */
  digest: z.string(),
  /** Whether the file can be imported with these choices. */
  ready: z.boolean(),
  sheet: z.string().optional(),
  sheets: z.array(z.string()),
  columns: z.array(z.object({ heading: z.string(), field: z.string() })),
  questions: z.array(Question),
  notes: z.array(z.string()),
  added: Listing,
  changed: Listing,
  skipped: Listing,
  problems: Listing,
  unchanged: z.int(),
  /** How many of the skipped rows are records that were removed. */
  removed: z.int(),
});
export type ImportReport = z.infer<typeof ImportReport>;
export type Outline = Omit<ImportReport, 'summary'>;

const LISTED = 50;

export function listingOf<Item extends { row: number }>(items: Item[], describe: (item: Item) => string): Listing {
  const first = items.toSorted((a, b) => a.row - b.row).slice(0, LISTED);
  return { count: items.length, first: first.map((item) => ({ row: item.row, text: describe(item) })) };
}

export const showRemark = ({ row, text }: RowRemark) => (row ? `Row ${row}: ${text}` : text);

export function linesOf(title: string, { count, first }: Listing, most: number): string[] {
  if (count === 0) return [];
  const lines = first.slice(0, most).map(showRemark);
  return [`${title}:`, ...lines, ...(count > lines.length ? [`…and ${count - lines.length} more.`] : [])];
}

export function countsOf({ added, changed, unchanged, skipped }: Outline): string {
  const counts = `${added.count} added, ${changed.count} changed, ${unchanged} already there`;
  return skipped.count > 0 ? `${counts}, ${skipped.count} skipped` : counts;
}

export const openQuestions = ({ questions }: Outline) => questions.filter(({ answer }) => answer === undefined);

/** The report as text, with at most `most` rows in each list. */
export function showReport(table: string, report: Outline, { preview = false, most = 20 } = {}): string {
  return [
    `${preview ? `Preview of ${table}` : table}: ${countsOf(report)}.`,
    ...report.notes,
    ...(preview ? linesOf('Added', report.added, most) : []),
    ...linesOf('Changed', report.changed, most),
    ...linesOf('Skipped', report.skipped, most),
    ...linesOf('Problems', report.problems, most),
    ...openQuestions(report).map(({ text }) => text),
  ].join('\n');
}

/** The file has bad rows, or leaves a question open. */
export class ImportStopped extends Refusal {
  /** The choices that may let it through. */
  readonly remedies: (Question['about'] | 'columns' | 'skipBadRows')[];

  constructor(file: string, report: Outline) {
    const questions = openQuestions(report);
    const lines = [...linesOf('', report.problems, 10).slice(1), ...questions.map(({ text }) => text)];
    super(`Nothing was imported from ${file}: ${lines.join('\n')}`);
    const hasBadRows = questions.length === 0 && report.problems.first.some(({ row }) => row > 0);
    this.remedies = [
      ...questions.map(({ about }) => about),
      'columns',
      ...(hasBadRows ? ['skipBadRows' as const] : []),
    ];
  }
}

/** The choices, with one question answered. */
export function withAnswer(choices: ImportChoices, { about, field = '' }: Question, answer: string): ImportChoices {
  if (about === 'defaults') return { ...choices, defaults: { ...choices.defaults, [field]: answer } };
  return ImportChoices.parse({ ...choices, [about]: answer });
}
