import { Refusal } from '#errors';
import type { Question, RowRemark } from './report.js';

const ROWS_NAMED = 5;

/** Collects what the user must be told about a file while it is read. */
export class Findings {
  readonly skipped: RowRemark[] = [];
  readonly problems: RowRemark[] = [];
  readonly questions: Question[] = [];
  private readonly rowsByNote = new Map<string, number[]>();

  skip(row: number, text: string): void {
    this.skipped.push({ row, text });
  }

  refuse(row: number, text: string): void {
    this.problems.push({ row, text });
  }

  /** Runs `read`, and records a Refusal as the row's problem. */
  async attempt(row: number, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refuse(row, error.message);
    }
  }

  ask(question: Question): void {
    this.questions.push(question);
  }

  /** A choice that was made for the user. The same note for several rows is given once, with their numbers. */
  note(text: string, row?: number): void {
    const rows = this.rowsByNote.get(text) ?? [];
    this.rowsByNote.set(text, rows);
    if (row !== undefined && rows.at(-1) !== row) rows.push(row);
  }

  get notes(): string[] {
    return [...this.rowsByNote].map(([text, rows]) => {
      if (rows.length === 0) return `${text}.`;
      const more = rows.length > ROWS_NAMED ? ` and ${rows.length - ROWS_NAMED} more` : '';
      return `${text} (${rows.length > 1 ? 'rows' : 'row'} ${rows.slice(0, ROWS_NAMED).join(', ')}${more}).`;
    });
  }
}
