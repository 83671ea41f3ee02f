import { DATES, MOMENTS } from './dates.js';
import { LINKS, PO_BOXES, STREETS, WALLETS } from './locators.js';
import { MONEY, MONEY_FIELD } from './money.js';
import { TIMES } from './times.js';
import type { Locator, Spelling, Stated } from './value.js';

/** In order of priority: text that one has matched is hidden from the rest, so a link's digits are not read as a date. */
const PROSE = [...LINKS, ...WALLETS, MOMENTS, ...MONEY, ...DATES, ...TIMES, STREETS, PO_BOXES];
const RECORDS = [...PROSE, MONEY_FIELD];

/** A quick first test. Every value matches it, and most replies do not, so they skip the slower patterns. */
const MAY_STATE =
  /\d|\w\.\w|:\/\/|noon|midday|midnight|clock|past|quarter|[ap]\.?m\b|dollar|buck|euro|quid|grand|\b(?:usd|eth|sol|btc)/i;
const TAKEN = '\u0001';
const CUE_LENGTH = 24;

function read(spellings: Spelling[], source: string, zone: string): Stated[] {
  if (!MAY_STATE.test(source)) return [];
  const values: Stated[] = [];
  let rest = source.replace(/[*`]/g, ' ');
  for (const spelling of spellings) {
    const unread = rest;
    rest = unread.replace(spelling.pattern, (text: string, ...details: unknown[]) => {
      const start = details.find((detail) => typeof detail === 'number') ?? 0;
      const groups = details.find((detail) => typeof detail === 'object') ?? {};
      const before = unread.slice(Math.max(0, start - CUE_LENGTH), start);
      const found = spelling.read(groups, { text, before, zone });
      values.push(...found.map((value) => ({ ...value, text, start, end: start + text.length })));
      return found.length > 0 ? TAKEN.repeat(text.length) : text;
    });
  }
  return values.sort((a, b) => a.start - b.start);
}

/** The amounts, dates, times, addresses and links in a message. Moments are read into `zone`. */
export const valuesInProse = (text: string, zone: string): Stated[] => read(PROSE, text, zone);

export const valuesInRecords = (text: string, zone: string): Stated[] => read(RECORDS, text, zone);

export const walletsIn = (text: string): Stated<Locator>[] =>
  read(WALLETS, text, 'UTC').filter((value): value is Stated<Locator> => value.kind === 'wallet');
