import type { Button, Content } from '#posts';
import { clip } from '#text';
import { type ImportChoices, type ImportReport, openQuestions, showReport, withAnswer } from './report.js';

export const PREVIEW = 'records.previewSheet';
export const APPLY = 'records.importSheet';
export const UNDO = 'records.undoSheet';

const ROWS_SHOWN = 5;
const SHEETS_OFFERED = 6;

/** What a card's buttons carry: the file as its channel knows it, and all that was decided so far. */
export interface Sent {
  file: { id: string; name: string };
  table?: string;
  choices: ImportChoices;
}

export function whichTableCard(sent: Sent, tables: string[], hasHidden: boolean): Content {
  const hidden = hasHidden ? " Private records can be imported only in the team group, or in the owner's DM." : '';
  return {
    text: `Which records does ${sent.file.name} hold?${hidden}`,
    buttons: tables.map((table) => [{ label: table, operation: PREVIEW, input: { ...sent, table } }]),
  };
}

/** The preview, with a button for each way on. It asks one question at a time. */
export function previewCard(sent: Required<Sent>, report: ImportReport): Content {
  const { table, choices } = sent;
  const offer = (label: string, other: ImportChoices): Button => ({
    label: clip(label, 40),
    operation: PREVIEW,
    input: { ...sent, choices: { ...choices, ...other } },
  });
  const [question] = openQuestions(report);
  const apply: Button = {
    label: 'Import',
    operation: APPLY,
    input: { ...sent, expect: report.digest },
    style: 'success',
  };
  const hasWrites = report.added.count + report.changed.count > 0;
  const hasBadRows = !question && hasWrites && report.problems.first.some(({ row }) => row > 0);
  const otherSheets = report.sheets.filter((sheet) => sheet !== report.sheet).slice(0, SHEETS_OFFERED);
  const rows = [
    report.ready && hasWrites ? [apply] : [],
    question?.options.map((option) => offer(option, withAnswer(choices, question, option))) ?? [],
    hasBadRows ? [offer('Skip the rows with problems', { skipBadRows: true })] : [],
    report.changed.count > 0 && !choices.addOnly
      ? [offer('Add rows instead of matching names', { addOnly: true })]
      : [],
    ...otherSheets.map((sheet) => [offer(`Read the sheet ${sheet}`, { sheet, columns: {} })]),
  ];
  const hint = `To choose a column's field, reply to the file with: /import ${table}; Heading = field`;
  return {
    text: showReport(table, report, { preview: true, most: ROWS_SHOWN }),
    footer: report.ready ? undefined : hint,
    buttons: rows.filter((row) => row.length > 0),
  };
}

export function doneCard(table: string, report: ImportReport): Content {
  const [counts = ''] = report.summary.split('\n');
  const undo = { label: 'Undo', operation: UNDO, input: { table, id: report.id } };
  return { text: `Imported into ${counts}`, buttons: report.id ? [[undo]] : [] };
}
