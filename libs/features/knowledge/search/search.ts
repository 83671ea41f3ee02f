import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Log } from '#config';
import { Db } from '#db';
import { findPersonalData, redactSecrets } from '#secrets';
import { clip } from '#text';
import { EntryView, viewOf, WITH_AUTHOR } from '../entry.js';
import { Bonfire, type Passage } from '../graph/bonfire.js';
import { refIn } from '../graph/episodes.js';
import { type Matches, type Page, SearchIndex } from './search-index.js';

const MOST_UNREVIEWED = 3;
const UNREVIEWED_CHARACTERS = 400;
/** A shorter text turns up inside others by chance. */
const SHORTEST_RECOGNISED = 12;

const ENTRY_NUMBER = /#(\d{1,9})(?!\w)/g;

const Unreviewed = z.object({ status: z.literal('unreviewed'), source: z.literal('bonfire'), text: z.string() });
export const Match = z.union([EntryView, Unreviewed]);

export interface Findings extends Matches {
  unreviewed: z.infer<typeof Unreviewed>[];
}

/** Canonical entries, merged with what Bonfire finds when it is configured and answers in time. */
@Injectable()
export class Search {
  constructor(
    private readonly db: Db,
    private readonly index: SearchIndex,
    private readonly bonfire: Bonfire,
    private readonly log: Log,
  ) {}

  async find(question: string, page: Page): Promise<Findings & { hasMore: boolean }> {
    const [{ entries: local, ...words }, passages] = await Promise.all([
      this.findLocal(question, { ...page, limit: page.limit + 1 }),
      page.skip ? [] : this.delve(question),
    ]);
    const entries = local.slice(0, page.limit);
    const hasMore = local.length > page.limit;
    if (passages.length === 0) return { ...words, entries, unreviewed: [], hasMore };

    const { traced, untraced } = await this.trace(passages);
    const extra = traced.filter(({ id }) => !entries.some((entry) => entry.id === id));
    const unreviewed = untraced
      .filter((text) => !findPersonalData(text))
      .slice(0, MOST_UNREVIEWED)
      .map(
        (text) =>
          ({
            status: 'unreviewed',
            source: 'bonfire',
            text: clip(redactSecrets(text), UNREVIEWED_CHARACTERS),
          }) as const,
      );
    return { ...words, entries: [...entries, ...extra].slice(0, page.limit), unreviewed, hasMore };
  }

  /** "#12" finds that entry. If there is none, 12 is a word like any other. */
  private async findLocal(question: string, page: Page): Promise<Matches> {
    const numbers = [...question.matchAll(ENTRY_NUMBER)].map(([, digits]) => Number(digits));
    const where = { id: { in: numbers }, status: 'canonical' } as const;
    const found = numbers.length > 0 ? await this.db.entry.findMany({ where, select: { id: true } }) : [];
    const named = numbers.filter((number) => found.some(({ id }) => id === number));
    const rest = question.replace(ENTRY_NUMBER, (whole, digits) => (named.includes(Number(digits)) ? '' : whole));
    return this.index.search(this.db, rest, page, named);
  }

  private async delve(question: string): Promise<Passage[]> {
    if (!this.bonfire.isConfigured) return [];
    return this.bonfire.delve(redactSecrets(question)).catch((error: unknown) => {
      this.log.warn('Bonfire was not searched', { error });
      return [];
    });
  }

  /**
   * A passage that names one of our entries is replaced by our own copy, or dropped if that entry is not canonical.
   * Bonfire deletes nothing, so a passage that only holds the text of a non-canonical entry is dropped too.
   */
  private async trace(passages: Passage[]): Promise<{ traced: EntryView[]; untraced: string[] }> {
    const refs = passages.flatMap(({ name }) => refIn(name) ?? []);
    const known = await this.db.entry.findMany({ where: { ref: { in: refs } }, include: WITH_AUTHOR });
    const strangers = passages.filter(({ name }) => !known.some(({ ref }) => ref === refIn(name)));
    const untraced = await this.db.$queryRaw<{ text: string }[]>`
      WITH hidden AS MATERIALIZED (
        SELECT lower(coalesce(nullif(body, ''), "projectStatus")) AS words, lower(title) AS title FROM "Entry" e
        WHERE status IN ('held', 'pending', 'superseded', 'rejected', 'archived', 'retracted')
          AND (length(body) >= ${SHORTEST_RECOGNISED} OR title IS NOT NULL))
      SELECT text FROM unnest(${[...new Set(strangers.map(({ text }) => text))]}::text[]) text, lower(text) AS plain
      WHERE NOT EXISTS (
        SELECT FROM hidden WHERE strpos(plain, words) > 0
          AND (length(words) >= ${SHORTEST_RECOGNISED} OR strpos(plain, title) > 0))`;
    return {
      traced: known.filter(({ status }) => status === 'canonical').map(viewOf),
      untraced: untraced.map(({ text }) => text),
    };
  }
}
