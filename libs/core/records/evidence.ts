import { mayUse } from '#bots';
import type { EvidenceQuery } from '#skill';
import { lookUp } from './listing.js';
import type { Records } from './records.js';
import type { Table } from './table.js';

const MOST_WORDS = 8;
/** A word found in more records than this is too common to search by. */
const ROWS_PER_WORD = 5;

/**
 * Evidence for the fact check: the current records about a draft's subject, from the tables that this chat may read.
 */
export async function evidenceIn(records: Records, { subject, context }: EvidenceQuery): Promise<string[]> {
  const { bot, chat, roles } = context;
  const isOwnersOwn = chat.kind === 'dm' && roles.has('owner');
  const tables = records
    .tables()
    .filter((table) => isOwnersOwn || table.bot === bot.name)
    .filter(({ collection }) => mayUse(collection.private ? 'team' : 'everyone', { chat, roles }));
  const names = subject.match(/(?<![\p{L}\d])\p{Lu}\p{L}{2,}/gu) ?? [];
  const others = subject.match(/\p{L}{4,}/gu) ?? [];
  const words = [names, others].flatMap((all) => [...new Set(all)].slice(0, MOST_WORDS));
  const searches = [...new Set(words.map((word) => word.toLowerCase()))];

  const lines = [];
  for (const table of tables) lines.push(...(await linesIn(table, subject, searches)));
  return [...new Set(lines)];
}

async function linesIn(table: Table, subject: string, searches: string[]): Promise<string[]> {
  const { name, noun } = table.collection;
  const found = await Promise.all(searches.map((search) => table.list({ search, limit: ROWS_PER_WORD })));
  const rows = found.flatMap(({ rows: some, total }) => (total <= ROWS_PER_WORD ? some : []));
  const isNamed = [name, noun].some((word) => subject.toLowerCase().includes(word));
  const overview = isNamed ? (await lookUp(table)).text : await table.collection.heading?.(table);
  return [...rows.map((row) => table.line(row)), ...(overview?.split('\n') ?? [])];
}
