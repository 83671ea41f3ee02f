import { Refusal } from '#errors';
import type { Cell, Column } from './columns.js';
import type { DateContext } from './dates.js';
import { nameKey } from './names.js';
import type { Table } from './table.js';

export type Values = Record<string, Cell>;

export type Row<Of extends Values = Values> = Of & { id: number; version: number };

/** Fields as they were typed. One that is left out stays as it is; a blank one is cleared. */
export type Input<Of extends Values = Values> = { [Name in keyof Of]?: Cell };

export type Verb = 'find' | 'add' | 'set' | 'remove';

/** A typed table. Each bot that has the skill has its own rows. */
export interface Collection<Of extends Values = Values> {
  /** Plural, in lower case: `tasks`. */
  name: string;
  /** The word for one record: `task`. */
  noun: string;
  /** Completes "Look up …". */
  about: string;
  skill: string;
  fields: { [Name in keyof Of]: Column<Of[Name]> };
  /** Read and changed only in team groups, and by the owner. */
  private?: boolean;
  /** The first word of `/task`, `/task add`, `/task set` and `/task remove`. Without one, a chat can only look it up. */
  command?: string;
  /** Commands that the skill writes itself. */
  without?: Verb[];
  /** What a bot's table starts with. */
  seeds?: Input<NoInfer<Of>>[];
  /** The record on one line, without its id. */
  line(values: NoInfer<Of>, zone: string): string;
  /** Lists show only open records. A search shows closed ones too, after the open ones. */
  isOpen?(values: NoInfer<Of>): boolean;
  /** The sort key. Lists are ordered by it as text, and then by id. */
  rank?(values: NoInfer<Of>): string;
  /** Records that rank before this value are past, and a chat lists them only in a search. */
  since?(zone: string): string;
  /** Throws a Refusal for fields that do not fit together. */
  check?(values: NoInfer<Of>): void;
  /** Goes above every list: totals, for instance. */
  heading?(table: Table<NoInfer<Of>>): Promise<string>;
}

export type RowOf<Of> = Of extends Collection<infer Fields> ? Row<Fields> : never;

export function defineCollection<Of extends Values>(collection: Collection<Of>): Collection<Of> {
  return collection;
}

export function columnsOf({ fields }: Collection): [string, Column][] {
  return Object.entries(fields);
}

export function requiredFields(collection: Collection): string[] {
  return columnsOf(collection).flatMap(([name, { fallback }]) => (fallback === undefined ? [name] : []));
}

/** The field that a command or a header means by `typed`. */
export function fieldNamed(collection: Collection, typed: string): string | undefined {
  const key = nameKey(typed);
  const isMeant = ([name, { aliases = [] }]: [string, Column]) =>
    [name, ...aliases].some((known) => nameKey(known) === key);
  return columnsOf(collection).find(isMeant)?.[0];
}

/** Runs `read`, and puts `place` in front of the message of any Refusal that it throws. */
export async function withPlace<Result>(place: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${place}: ${error.message}`, error.code) : error;
  }
}

/** Every write comes through here, so what is stored has the collection's types. */
export async function readValues<Of extends Values>(
  collection: Collection<Of>,
  input: Input,
  context: DateContext,
  before?: Values,
): Promise<Of> {
  const unknown = Object.keys(input).find((name) => !Object.hasOwn(collection.fields, name));
  if (unknown !== undefined)
    throw new Refusal(`There is no field "${unknown}". The fields are ${Object.keys(collection.fields).join(', ')}.`);

  const values: Values = {};
  for (const [name, column] of columnsOf(collection)) {
    const text = String(input[name] ?? '').trim();
    const kept = input[name] === undefined ? before?.[name] : undefined;
    const replaced = before?.[name]?.toString();
    const value = text ? await withPlace(name, () => column.read(text, context, replaced)) : (kept ?? column.fallback);
    if (value === undefined)
      throw new Refusal(name.endsWith('s') ? `The field ${name} is empty.` : `The ${name} is missing.`);
    values[name] = value;
  }
  collection.check?.(values as Of);
  return values as Of;
}
