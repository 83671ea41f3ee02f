import { createHash } from 'node:crypto';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { checkCount, checkJson } from '#bounds';
import { asJson } from '#db';
import { Refusal } from '#errors';
import { findSecret } from '#secrets';
import { decodeText } from '#text';
import { LONGEST_INSIGHT, oneLine } from './settings.js';

const MOST_ENTRIES = 100_000;
const MOST_VALUES = 2_000_000;
const MOST_LINES = 3_000_000;

/** `fleet`, a chat, or one bot in a chat. */
export const SCOPE = /^(?:fleet|([a-z-]+):([^/\s]+)(\/bot)?)$/;

const name = z.union([z.string().trim(), z.number().transform(String)], 'must be text');
// The length is checked first, because zod would otherwise report an error for every item.
const list = z.array(z.unknown(), 'must be a list, such as ["a", "b"]').max(10_000).pipe(z.array(name));

/** A field that is null or blank was not given. */
const given = (entry: unknown) =>
  entry && typeof entry === 'object' && !Array.isArray(entry)
    ? Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null && value !== ''))
    : entry;

function entrySchema(zone: string, defaultBot: string) {
  const example = 'must be a date and time such as 2026-04-22T03:05:00Z';
  const moment = z
    .string(example)
    .regex(/^\s*\d{4}-\d\d-\d\d/, example)
    .transform((text) => DateTime.fromISO(text.trim().replace(' ', 'T'), { zone }).toJSDate())
    .pipe(z.date(example));
  const share = 'must be a number from 0 to 1';
  const fields = z.object(
    {
      id: name.pipe(z.string().max(200)).optional(),
      discovered_at: moment.optional(),
      agent: name.default(defaultBot),
      confidence: z
        .union([z.number(), z.string().transform(Number)], share)
        .pipe(z.number(share).min(0, share).max(1, share))
        .default(1),
      insight: z
        .string('is missing')
        .transform(oneLine)
        .pipe(z.string().min(1, 'is missing').max(LONGEST_INSIGHT, `is longer than ${LONGEST_INSIGHT} characters`)),
      tags: list.default([]),
      source_events: list.default([]),
      promoted_by: name.default('import'),
      promoted_at: moment.optional(),
      scope: name.pipe(z.string().regex(SCOPE, 'must be fleet, or a chat such as telegram:-1001234')).default('fleet'),
      referred_at: moment.optional(),
      status: z.enum(['active', 'retired'], 'must be active or retired').optional(),
    },
    'must be one JSON object',
  );
  return z.preprocess(given, fields).transform((entry) => ({
    ...entry,
    id: entry.id ?? createHash('sha256').update(`${entry.scope} ${entry.insight}`).digest('hex').slice(0, 12),
  }));
}

export type Entry = z.output<ReturnType<typeof entrySchema>>;

/** One object to a line. A file that is one JSON value, a list or a single entry, is read too. */
function itemsOf(text: string): { place: string; json: unknown }[] {
  checkJson(text, MOST_VALUES);
  checkCount(text, /\r\n?|\n/g, MOST_LINES, 'lines');
  try {
    const entries = [JSON.parse(text) as unknown].flat().slice(0, MOST_ENTRIES + 1);
    return entries.map((json, index) => ({ place: `Entry ${index + 1}`, json }));
  } catch {
    checkCount(text, /\S.*/gm, MOST_ENTRIES, 'entries');
    return text.split(/\r\n|\r|\n/).flatMap((line, index) => {
      const place = `Line ${index + 1}`;
      try {
        return line.trim() ? [{ place, json: JSON.parse(line.trim()) as unknown }] : [];
      } catch {
        throw new Refusal(`${place} is not valid JSON. Each line must hold one whole entry.`);
      }
    });
  }
}

/** Reads a `shared-insights.jsonl`, or refuses with the place of its first fault. Times without a zone are in `zone`. */
export function readEntries(bytes: Buffer, zone: string, defaultBot: string): Entry[] {
  const items = itemsOf(decodeText(bytes));
  if (items.length > MOST_ENTRIES) throw new Refusal(`The file has more than ${MOST_ENTRIES} entries. Split it.`);
  const schema = entrySchema(zone, defaultBot);
  const entries = new Map<string, Entry>();
  for (const { place, json } of items) {
    const { data: entry, error } = schema.safeParse(asJson(json));
    if (!entry) {
      const faults = error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim());
      throw new Refusal(`${place}: ${faults.join('; ')}.`);
    }
    const secret = findSecret([entry.insight, ...entry.tags, ...entry.source_events].join('\n'));
    if (secret) throw new Refusal(`${place} holds a secret (${secret}). Take it out first.`);
    const earlier = entries.get(entry.id);
    if (earlier && JSON.stringify(earlier) !== JSON.stringify(entry))
      throw new Refusal(`${place}: an earlier, different entry has the id ${entry.id}. Give one of them another.`);
    entries.set(entry.id, entry);
  }
  return [...entries.values()];
}
