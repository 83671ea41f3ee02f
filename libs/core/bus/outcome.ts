import type { z } from 'zod';

export interface Queue<Message> {
  name: string;
  schema: z.ZodType<Message>;
}

export function defineQueue<Message>(name: string, schema: z.ZodType<Message>): Queue<Message> {
  return { name, schema };
}

export interface WriteKind {
  name: string;
  columns: string;
  statement: string;
}

/** A change to another table that commits in the same statement as a work row's, and only if that one does. */
export interface Write {
  kind: WriteKind;
  row: object;
}

/** `statement` reads its rows from a table called `name`, which has these `columns`. An outcome may have only one write of each kind. */
export function defineWrite<Row extends object>(kind: WriteKind): (row: Row) => Write {
  return (row) => ({ kind, row });
}

/** The common table expressions that apply `writes` for every row of `source`, which has a `writes` column. */
export function writeClauses(writes: Write[], source: string): string {
  const kinds = [...new Set(writes.map(({ kind }) => kind))].toSorted((a, b) => a.name.localeCompare(b.name));
  return kinds
    .map(
      ({ name, columns, statement }) => `,
      ${name} AS (SELECT w.* FROM ${source} s, jsonb_to_record(s.writes -> '${name}') AS w(${columns}) WHERE s.writes ? '${name}'),
      ${name}_applied AS (${statement})`,
    )
    .join('');
}

export function writeRows(writes: Write[]): Record<string, object> {
  return Object.fromEntries(writes.map(({ kind, row }) => [kind.name, row]));
}

/** What becomes of a work row when its handler returns. */
export interface Outcome {
  status: 'ready' | 'leased' | 'failed' | 'done';
  queue?: string;
  message?: unknown;
  /** Moves the row to another lane. */
  lane?: string;
  delayMs?: number;
  error?: string;
  attempts?: number;
  /** Resets the counts of attempts and stalls, and clears `aside`, so that later rows of its lane wait for it again. */
  fresh?: boolean;
  writes: Write[];
}

/** Hands the row to the next service. It keeps its place in its lane. */
export function forward<Message>(queue: Queue<Message>, message: Message, ...writes: Write[]): Outcome {
  return { status: 'ready', queue: queue.name, message, fresh: true, writes };
}

export function finish(...writes: Write[]): Outcome {
  return { status: 'done', writes };
}

/** Comes back to the same handler later, and uses up no attempt. */
export function postpone(delayMs: number, reason?: string): Outcome {
  return { status: 'ready', delayMs, error: reason, writes: [] };
}
