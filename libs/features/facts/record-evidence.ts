import { Injectable } from '@nestjs/common';
import { mayUse, type BotContext } from '#bots';
import { Db } from '#db';
import { SearchIndex, EntryMentions } from '#features/knowledge';
import { lookUp, Records, type Table } from '#records';

const MOST_WORDS = 8;
const MOST_ENTRIES = 3;
/** A word that more records than this hold points to none of them. */
const ROWS_PER_WORD = 5;

/**
 * What the records and canonical entries say now about the subject of a draft. A model often answers a follow-up from the conversation,
 * without its tools, and a regeneration has none.
 */
@Injectable()
export class RecordEvidence {
  constructor(
    private readonly db: Db,
    private readonly records: Records,
    private readonly knowledge: SearchIndex,
    private readonly mentions: EntryMentions,
  ) {}

  /** `subject` puts what matters most first. Only records that may be read in that chat are searched. */
  async about(subject: string, { bot, chat, roles }: BotContext, turnId: string | undefined): Promise<string[]> {
    const isOwnersOwn = chat.kind === 'dm' && roles.has('owner');
    const tables = this.records
      .tables()
      .filter((table) => isOwnersOwn || table.bot === bot.name)
      .filter(({ collection }) => mayUse(collection.private ? 'team' : 'everyone', { chat, roles }));
    const names = subject.match(/(?<![\p{L}\d])\p{Lu}\p{L}{2,}/gu) ?? [];
    const others = subject.match(/\p{L}{4,}/gu) ?? [];
    const words = [names, others].flatMap((all) => [...new Set(all)].slice(0, MOST_WORDS));
    const searches = [...new Set(words.map((word) => word.toLowerCase()))];

    const lines = [];
    for (const table of tables) lines.push(...(await linesIn(table, subject, searches)));
    const found = await this.knowledge.find(this.db, subject, { limit: MOST_ENTRIES });
    const entries = await this.mentions.note(this.db, turnId, found);
    return [...new Set(lines), ...entries.map(({ text }) => text)];
  }
}

async function linesIn(table: Table, subject: string, searches: string[]): Promise<string[]> {
  const { name, noun } = table.collection;
  const found = await Promise.all(searches.map((search) => table.list({ search, limit: ROWS_PER_WORD })));
  const rows = found.flatMap(({ rows: some, total }) => (total <= ROWS_PER_WORD ? some : []));
  const isNamed = [name, noun].some((word) => subject.toLowerCase().includes(word));
  const overview = isNamed ? (await lookUp(table)).text : await table.collection.heading?.(table);
  return [...rows.map((row) => table.line(row)), ...(overview?.split('\n') ?? [])];
}
