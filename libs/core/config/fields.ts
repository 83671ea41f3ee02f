import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';

// Schemas for settings. Each message completes the sentence "<KEY> …" with the fix, and never repeats the value.

const numeric = (pattern: RegExp, fix: string) =>
  z
    .string()
    .regex(pattern, fix)
    .transform((value) => Number(value.replace(/[$,]/g, '')));

export const splitList = (list: string): string[] => list.split(/[\s,;]+/).filter(Boolean);

export const text = z.string();
export const count = numeric(/^\d{1,9}$/, 'must be a whole number, such as 3');
export const positiveCount = count.pipe(z.number().min(1, 'must be 1 or more'));
/** A bare 1,200 is refused, because it may mean 1.2, and these amounts are caps. */
export const dollars = numeric(
  /^\$?(?:(?:\d{1,9}|[1-9]\d{0,2}(?:,\d{3}){1,2}(?=\.))(?:\.\d{1,6})?|\.\d{1,6})$/,
  'must be dollars in plain digits, such as 3 or 2.50',
);
export const port = numeric(/^\d{1,5}$/, 'must be a port number, such as 3000').pipe(
  z.number().max(65_535, 'must be a port number up to 65535'),
);
export const flag = z.stringbool({ error: 'must be true or false' });

/** One of some words, in any letter case. */
export const choice = <const Word extends string>(words: readonly Word[], fix: string) =>
  z.string().toLowerCase().pipe(z.enum(words, fix));

const DAY_FORMATS = ['yyyy M d', 'd M yyyy', 'M d yyyy', 'd MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const DAY_FIX = 'must be a date such as 2027-10-02 or 2 Oct 2027';

/** A date with two readings is refused: 3/4/2027 is March in one country and April in another. */
export const day = z
  .string(DAY_FIX)
  .transform((typed) => {
    const bare = typed.replace(/(?<=\d)(?:st|nd|rd|th)\b/gi, '').replace(/[\s,./-]+/g, ' ');
    const readings = new Set(
      DAY_FORMATS.flatMap((format) => DateTime.fromFormat(bare, format, { locale: 'en-US' }).toISODate() ?? []),
    );
    return readings.size === 1 ? [...readings][0] : undefined;
  })
  .pipe(z.string(DAY_FIX));

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be a full address that starts with http:// or https://' })
  .transform((url) => url.replace(/\/+$/, ''));

export const timeZone = z
  .string()
  .refine((zone) => IANAZone.isValidZone(zone), 'must be a time zone name, such as America/New_York');

export const userId = z.string().regex(/^[1-9]\d{0,15}$/, 'must be a numeric Telegram id, not a name');

export const idList = z
  .string()
  .transform(splitList)
  .pipe(z.array(z.string().regex(/^-?[1-9]\d{0,15}$/, 'must be numeric ids separated by commas, not names')))
  .transform((ids): ReadonlySet<string> => new Set(ids))
  .prefault('');

export const botToken = z
  .string()
  .regex(/^\d+:[\w-]+$/, 'must be the whole token from @BotFather: digits, a colon, then letters and digits');
