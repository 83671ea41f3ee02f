export interface Money {
  kind: 'money';
  amount: number;
  /** Absent for a bare number in a record's money field. */
  currency?: string;
  /** How far the true amount may differ because of rounding: 50 for "$8.2K". */
  slack: number;
}

export interface Day {
  year?: number;
  month?: number;
  day?: number;
}

export interface CalendarDate {
  kind: 'date';
  /** The days that it could mean: 3/10 is March 10 or October 3. */
  readings: Day[];
  /** 1 is Monday. */
  weekday?: number;
}

export interface ClockTime {
  kind: 'time';
  /** The times that it could mean, in minutes after midnight: 4:45 is am or pm. */
  readings: number[];
  zone?: string;
  /** Epoch milliseconds, when the text gives the moment. */
  at?: number;
}

/** A value that must match exactly, such as an address. `key` is its normalised spelling. */
export interface Locator {
  kind: 'street' | 'wallet' | 'link';
  key: string;
}

export type Value = Money | CalendarDate | ClockTime | Locator;
export type Kind = Value['kind'];

/** A value, and where a text states it. */
export type Stated<Of extends Value = Value> = Of & { text: string; start: number; end: number };

type Groups = Partial<Record<string, string>>;

/** One way of spelling a value. A match that gives no values is left to the spellings after it. */
export interface Spelling {
  pattern: RegExp;
  read(groups: Groups, context: { text: string; before: string; zone: string }): Value[];
}

/** Word boundaries that know accents, and let Markdown's underscores through. */
export const START = String.raw`(?<![\p{L}\d])`;
export const END = String.raw`(?![\p{L}\d])`;
export const THROUGH = String.raw`\s{0,3}(?:[-–—]|to|through|thru|until|till)\s{0,3}`;

export function spelling(source: string, read: Spelling['read'], flags = 'giu'): Spelling {
  return { pattern: new RegExp(source, flags), read };
}
