import { Injectable } from '@nestjs/common';
import editDistance from 'damerau-levenshtein';
import { type Entry, jsonb, Prisma, type Tx } from '#db';
import { wordsOf } from '#text';
import { currentWordingOf, type EntryView, viewOf, WITH_AUTHOR, type Wording } from '../entry.js';

const MOST_WORDS = 60;
const MOST_TERMS = 8;
const MOST_SPELLINGS = 4;
const TWO_TYPOS_FROM = 8;
/** Of more matches than this only the newest are ranked, so that a common word costs no more than a rare one. */
const MOST_RANKED = 1000;

interface Spelling {
  word: string;
  stem: string;
  entries: number;
}

interface Lookup {
  word: string;
  stem: string;
  isCommon: boolean;
  same: Spelling[] | null;
  near: Spelling[] | null;
}

/** One word of a query that some entry has. `query` is a tsquery for any of its spellings. */
interface Term {
  query: string;
  stems: string[];
  weight: number;
  isRare: boolean;
}

export interface Page {
  limit: number;
  skip?: number;
}

export interface Matches {
  entries: EntryView[];
  /** The stems of the words that were asked for, without common ones such as "the". */
  stems: string[];
  /** The stems that the entries were found by, with typos corrected. */
  matched: string[];
}

const given = (entries: Entry[]) => {
  const rows = entries.map((entry) => ({ id: entry.id, words: indexWordsOf(currentWordingOf(entry)) }));
  return Prisma.sql`given AS (SELECT * FROM jsonb_to_recordset(${jsonb(rows)}) AS entry(id int, words text[]))`;
};

const addToIndex = (entries: Entry[]) => Prisma.sql`
  WITH ${given(entries)}, added AS (
    INSERT INTO "SearchRow" SELECT id, array_to_tsvector(ARRAY(SELECT search_stem(word) FROM unnest(words) word))
    FROM given ON CONFLICT DO NOTHING RETURNING "entryId" AS id)
  INSERT INTO "SearchWord" (word, stem, entries, "typoKeys")
  SELECT word, search_stem(word), count(*), search_typo_keys(word) FROM given JOIN added USING (id), unnest(words) word GROUP BY word
  ON CONFLICT (word) DO UPDATE SET entries = "SearchWord".entries + excluded.entries`;

const removeFromIndex = (entries: Entry[]) => Prisma.sql`
  WITH ${given(entries)}, removed AS (DELETE FROM "SearchRow" WHERE "entryId" IN (SELECT id FROM given) RETURNING "entryId" AS id),
    lost AS (SELECT word, count(*) AS entries FROM given JOIN removed USING (id), unnest(words) word GROUP BY word),
    gone AS (DELETE FROM "SearchWord" w USING lost WHERE w.word = lost.word AND w.entries <= lost.entries)
  UPDATE "SearchWord" w SET entries = w.entries - lost.entries FROM lost WHERE w.word = lost.word AND w.entries > lost.entries`;

const spellings = (condition: Prisma.Sql) =>
  Prisma.sql`(SELECT jsonb_agg(jsonb_build_object('word', w.word, 'stem', w.stem, 'entries', w.entries)) FROM "SearchWord" w WHERE ${condition})`;

function termOf({ word, same, near }: Lookup): Term | undefined {
  const allowed = word.length < TWO_TYPOS_FROM ? 1 : 2;
  const close = (near ?? [])
    .map((other) => ({ ...other, typos: other.word.startsWith(word) ? 1 : editDistance(word, other.word).steps }))
    .filter(({ typos }) => typos <= allowed)
    .toSorted((a, b) => a.typos - b.typos || b.entries - a.entries);
  const found = same ?? close.filter(({ typos }) => typos === close[0]?.typos).slice(0, MOST_SPELLINGS);
  if (found.length === 0) return undefined;
  const stems = [...new Set(found.map(({ stem }) => stem))];
  const query = `(${stems.map((stem) => `'${stem}'`).join('|')})`;
  const entries = found.reduce((sum, spelling) => sum + spelling.entries, 0);
  return { query, stems, weight: 1 / Math.log(2 + entries), isRare: entries <= MOST_RANKED / 2 };
}

/**
 * The queries to try in order, for terms sorted rarest first: all terms, then `needed` terms of which one is rare, then
 * any `needed` terms. Without the second query, new entries with common words would crowd out an old one with the rare
 * word.
 */
function queriesFor(terms: Term[], needed: 1 | 2): string[] {
  const ledBy = (leaders: Term[]) =>
    leaders
      .flatMap(({ query }, index) =>
        needed === 1 ? query : terms.slice(index + 1).map((other) => `${query}&${other.query}`),
      )
      .join('|');
  const all = terms.map(({ query }) => query).join('&');
  return [...new Set([all, ledBy(terms.filter(({ isRare }) => isRare)), ledBy(terms)])].filter(Boolean);
}

function indexWordsOf({ type, title, projectStatus, body, url }: Wording): string[] {
  const parts = [type !== 'fact' ? type : '', title, projectStatus && `status ${projectStatus}`, body, url];
  return wordsOf(parts.join(' '), 'entry');
}

/**
 * Full-text search over canonical entries, in any script. It stems English, and corrects typos to words that entries
 * use.
 */
@Injectable()
export class SearchIndex {
  async add(tx: Tx, entries: Entry[]): Promise<void> {
    if (entries.length > 0) await tx.$executeRaw(addToIndex(entries));
  }

  async remove(tx: Tx, entries: Entry[]): Promise<void> {
    if (entries.length > 0) await tx.$executeRaw(removeFromIndex(entries));
  }

  async find(tx: Tx, text: string, page: Page): Promise<EntryView[]> {
    return (await this.search(tx, text, page)).entries;
  }

  /**
   * Finds the entries that hold every known word of the text, best first. If there are none, two words are enough, or
   * one for a short query. The `named` entries come before them.
   */
  async search(tx: Tx, text: string, { limit, skip = 0 }: Page, named: number[] = []): Promise<Matches> {
    const lookups = await this.lookUp(tx, wordsOf(text, 'query').slice(0, MOST_WORDS));
    const meaningful = lookups.some(({ isCommon }) => !isCommon)
      ? lookups.filter(({ isCommon }) => !isCommon)
      : lookups;
    const needed = meaningful.length > 2 ? 2 : 1;
    const terms = meaningful
      .flatMap((lookup) => termOf(lookup) ?? [])
      .toSorted((a, b) => b.weight - a.weight)
      .slice(0, MOST_TERMS);

    let ids: number[] = [];
    for (const query of terms.length < needed ? [] : queriesFor(terms, needed)) {
      ids = await this.match(tx, query, terms, skip + limit);
      if (ids.length > 0) break;
    }
    const page = [...new Set([...named, ...ids])].slice(skip, skip + limit);
    return {
      entries: await this.read(tx, page),
      stems: [...new Set(lookups.filter(({ isCommon }) => !isCommon).map(({ stem }) => stem))],
      matched: terms.flatMap(({ stems }) => stems),
    };
  }

  private async read(tx: Tx, page: number[]): Promise<EntryView[]> {
    if (page.length === 0) return [];
    const entries = await tx.entry.findMany({ where: { id: { in: page }, status: 'canonical' }, include: WITH_AUTHOR });
    return entries.toSorted((a, b) => page.indexOf(a.id) - page.indexOf(b.id)).map(viewOf);
  }

  private lookUp(tx: Tx, words: string[]): Promise<Lookup[]> {
    return tx.$queryRaw<Lookup[]>`
      SELECT asked AS word, search_stem(asked) AS stem, ts_lexize('english_stem', asked) = '{}' AS "isCommon", same,
         CASE WHEN same IS NULL AND length(asked) > 3 THEN ${spellings(Prisma.sql`w."typoKeys" && search_typo_keys(asked)`)} END AS near
       FROM unnest(${words}::text[]) asked, LATERAL (SELECT ${spellings(Prisma.sql`w.stem = search_stem(asked)`)} AS same OFFSET 0) found`;
  }

  /** Rarer words count for more, then shorter entries, then newer ones. Much weaker matches than the best are left out. */
  private async match(tx: Tx, query: string, ranked: Term[], limit: number): Promise<number[]> {
    const parts = ranked.map((term) => Prisma.sql`(stems @@ ${term.query}::tsquery)::int * ${term.weight}::float8`);
    const rows = await tx.$queryRaw<{ id: number; score: number }[]>`
      SELECT "entryId" AS id, ${Prisma.join(parts, ' + ')} AS score
      FROM (SELECT * FROM "SearchRow" WHERE stems @@ ${query}::tsquery ORDER BY "entryId" DESC LIMIT ${MOST_RANKED}) found
      ORDER BY score DESC, length(stems), "entryId" DESC LIMIT ${limit}`;
    return rows.filter(({ score }) => score * 2 >= (rows[0]?.score ?? 0)).map(({ id }) => id);
  }
}
