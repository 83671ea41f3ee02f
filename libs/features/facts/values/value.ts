export interface Money {
  kind: 'money';
  amount: number;
  /** Absent for a bare number in a record's money field. */
  currency?: string;
  /** How far the spelling leaves it open: 50 for "$8.2K". */
  slack: number;
}

export interface Day {
  year?: number;
  month?: number;
  day?: number;
}

export interface CalendarDate {
  kind: 'date';
  /** 3/10 has two. */
  readings: Day[];
  /** 1 is Monday. */
  weekday?: number;
}

export interface ClockTime {
  kind: 'time';
  /** Minutes after midnight. 4:45 has two. */
  readings: number[];
  zone?: string;
  /** Epoch milliseconds, when the text gives the moment. */
  at?: number;
}

/** Something that is right only if it is spelled right. `key` is its plainest spelling. */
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
