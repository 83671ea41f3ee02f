import { Refusal } from '#errors';
import { type Input, isClockAlone, isWhen, parseFields } from '#records';
import { BATTLES } from './collections.js';

const BARE_LINK = /^([^;|\n]+?)(?:,?\s+link:)?,?\s+(https?:\/\/\S+)$/i;
/** A time, or a word that led into the date, at the end of what would be the names. */
const LEFT_OF_DATE =
  /\b(?:vs?\.?|versus|or|and|to|till?|until|from|not|every|after|before|around|next|this)$|\d ?[ap]m\b|\d:\d\d/i;
const MOST_DATE_WORDS = 10;
const EDGE_MARKS = /^[\s,:@–—-]+|[\s,:@–—-]+$/g;

export function parseBattle(typed: string): Record<string, string> {
  return parseFields(BATTLES, typed.replace(BARE_LINK, '$1; link: $2'), ['artists', 'starts']);
}

/** The largest number of words, taken from one end of the text, that read as a date. */
async function dateLength(words: string[], endOf: (count: number) => string[]): Promise<number> {
  for (let count = Math.min(words.length, MOST_DATE_WORDS); count > 0; count--)
    if (await isWhen(endOf(count).join(' '))) return count;
  return 0;
}

/** If no start was given, takes it from either end of "Ada vs Bo, Friday 8pm" or "Apr 25: Ada vs Bo, 8pm". */
export async function withStart(fields: Input): Promise<Input> {
  const words = String(fields['artists'] ?? '').match(/\S+/g) ?? [];
  if (words.length === 0) throw new Refusal('Who meets whom, and when?');
  if (fields['starts']) return fields;

  const tail = words.splice(words.length - (await dateLength(words, (count) => words.slice(-count))));
  const bare = (some: string[]) => some.join(' ').replace(EDGE_MARKS, '');
  const leading = await dateLength(words, (count) => [bare(words.slice(0, count))]);
  // Tells a date ("Sun Apr 25", "Sunday:") from a name that starts like one ("Sun Ra").
  const isDated = /\d|[,:–—-]$/.test(words.slice(0, leading).join(' '));
  const needsDay = tail.length === 0 || (await isClockAlone(bare(tail)));
  const lead = needsDay && isDated ? words.splice(0, leading) : [];
  const starts = `${bare(lead)} ${bare(tail)}`.trim();
  if (!starts) throw new Refusal('When is it? Put the date after the names.');

  // The split may be wrong: the date may have taken the last word of "DJ Noon", or left a word of its own behind.
  const hasSecondDate =
    (isDated && leading > 1 && lead.length === 0) || (await dateLength(words, (count) => words.slice(-count))) > 1;
  const isBadSplit =
    hasSecondDate || LEFT_OF_DATE.test(bare(words)) || (needsDay && lead.length === 0 && (await holdsDay(words)));
  if (isBadSplit) throw new Refusal("I can't tell where the names end. Put a semicolon before the date.");
  return { ...fields, artists: bare(words), starts };
}

async function holdsDay(words: string[]): Promise<boolean> {
  for (const word of words.slice(0, 50)) if (await isWhen(word)) return true;
  return false;
}
