import { Refusal } from '#errors';
import { type Input, isCurrency, isWhen, withDue } from '#records';
import { STATUS } from './budget.js';

/** A number, with any sign, code or multiplier that is written against it: "$8.2k", "CA$40", "500eur". */
const NUMBER = /^(?:(\p{L}{0,3}\p{Sc}?)\.?\d+(?:[,.'’]\d+)*[km]?(\p{L}*|\p{Sc}))$/iu;
const SCALE = /^(?:k|m|thousand|grand|million)$/i;
/** Words that make a number something other than the total: a rate, a part, a bound or a guess. */
const QUALIFIER = new RegExp(
  `^(?:[x×*/+~<>=%]|[x×]\\d+|\\d+[x×]|/.+|.+%|percent|times|each|ea|apiece|per|every|pp|(?:hour|dai|night|week|month|year|annual)ly|` +
    `plus|minus|less|off|half|about|around|approx|roughly|maybe|under|over|max|min|least|most|up|or|between|hundred|mil|mm|billion|bn)$`,
  'iu',
);
/** These make it a price or a share, wherever they stand. */
const RATE = /^(?:[x×]\d*|\d+[x×]|.*%|percent|half|each|per)$/i;
const COUNT = /\d|^(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|dozen)$/i;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;
const MONTH = /^(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|ember|ober)?$/i;
const JOINER = /^(?:from|for|to|by|[:–—-])$/i;
const JOINING = /^(?:[\s,.:–—-]|(?:from|for|to|by) )+|(?:[\s,:–—-]| for| at| @)+$/gi;
const MOST_WORDS = 100;

/** The words from `start` up to `end` are a number with its multiplier and currency. */
interface Candidate {
  start: number;
  end: number;
  hasCurrency: boolean;
}

const bare = (word = '') => word.replace(/^[("“]+|[)"”,.:!]+$/g, '');

function candidatesIn(words: string[]): Candidate[] {
  return words.flatMap((word, index) => {
    const marks = NUMBER.exec(bare(word))?.slice(1).filter(Boolean);
    if (!marks?.every(isCurrency)) return [];
    let [start, end] = [index, index + 1];
    if (SCALE.test(bare(words[end]))) end++;
    const scaled = end;
    while (isCurrency(bare(words[end]))) end++;
    // In "Cafe Sol $500", Sol is part of the name.
    const previous = words[start - 1] ?? '';
    if (isCurrency(previous) && (marks.length === 0 || !CAPITALISED.test(previous))) start--;
    return [{ start, end, hasCurrency: marks.length > 0 || start < index || end > scaled }];
  });
}

/** Whether the words around a number leave no doubt that it is the whole amount. */
function standsAlone(words: string[], { start, end, hasCurrency }: Candidate): boolean {
  const [before, after] = [words.slice(0, start).map(bare), words.slice(end).map(bare)];
  const [previous = '', next = ''] = [before.at(-1), after[0]];
  const hasDigit = (word = '') => /\d/.test(word);
  const isRange =
    /^(?:to|and|[–—-])$/i.test(previous) && (hasDigit(before.at(-2)) || /^up$/i.test(before.at(-2) ?? ''));
  const isUnitPrice = /^(?:at|@)$/i.test(previous) && before.some((word) => COUNT.test(word));
  if (isRange || isUnitPrice || [previous, ...after].some((word) => QUALIFIER.test(word))) return false;
  if (before.some((word) => RATE.test(word))) return false;
  if (/^(?:for|to|[–—-])$/i.test(next) && hasDigit(after[1]) && start > 0) return false;
  if (!hasCurrency && (MONTH.test(previous) || [...before, ...after].some(hasDigit))) return false;
  if (after.length === 0 || JOINER.test(words[end] ?? '')) return true;
  // "$500 Harbor Bank" is clear. "20 chairs", "$5 a head" and "500 DOGE Harbor Bank" are not.
  const startsName = hasCurrency ? !/^(?:\d|(?:an?|of|in|worth)$)/i.test(next) : CAPITALISED.test(next);
  return start === 0 && startsName && (CAPITALISED.test(next) || !after.includes('from'));
}

/** Moves the "paid" or "by Friday" that follows an amount into its own field. */
async function withEnding(input: Input, field: string): Promise<Input> {
  const text = String(input[field] ?? '').trim();
  const [, beforeStatus, status = ''] = /^(.*\d.*) (\p{L}+)$/u.exec(text) ?? [];
  if (!input['status'] && STATUS.recognises?.(status)) return { ...input, [field]: beforeStatus, status };
  const [, beforeDue, due] = /^(.*\d.*) by (.+)$/i.exec(text) ?? [];
  return due && !input['due'] && (await isWhen(due)) ? { ...input, [field]: beforeDue, due } : input;
}

/**
 * Takes the amount and the due date out of a name, as in "$500 from Harbor Bank" or "Tents 8.2k due Sep 1". The amount
 * keeps its currency, for the column to accept or refuse.
 */
export async function withAmount(typed: Input): Promise<Input> {
  const dated = await withDue(await withDue(typed, 'amount'), 'name');
  if (dated['amount']) return dated;
  const input = await withEnding(dated, 'name');
  const words = String(input['name'] ?? '').match(/\S+/g) ?? [];
  if (words.length > MOST_WORDS || !words.some((word) => /\d/.test(word))) return input;

  const all = candidatesIn(words);
  const marked = all.filter(({ hasCurrency }) => hasCurrency);
  const [found, another] = marked.length > 0 ? marked : all;
  if (!found || another || !standsAlone(words, found))
    throw new Refusal('Which is the amount? Write the name, a semicolon, and then one total, as in: Tents; 800');
  const amount = bare(words.splice(found.start, found.end - found.start).join(' '));
  return { ...input, name: words.join(' ').replace(JOINING, ''), amount };
}
