import { Injectable } from '@nestjs/common';
import { type Audience, chatsById, mayUse } from '#bots';
import { Db } from '#db';
import type { FoundPassage, SearchQuery } from '#skill';
import { bestPassage, stemsAmong, wordsOf } from '#text';
import { scopeOfRun } from './library.js';

const MOST_FOUND = 2;
/** Reports have many words, so this many of the best are read to see whether the words stand together. */
const MOST_READ = 10;
const PASSAGE_CHARACTERS = 700;
const BY_NUMBER = /\b(?:report|document|doc) #?(\d+)/i;
const SOURCES = /\n## Sources\n[^]*$/;
const FINISHED = { status: 'done', report: { not: null } } as const;

/** Offers finished reports to /ask and to the bots' search. */
@Injectable()
export class ReportSearch {
  /** Each report's distinct words, by its run. A finished report never changes. */
  private readonly words = new Map<string, string[]>();

  constructor(private readonly db: Db) {}

  async find({ text, stems, audience }: SearchQuery): Promise<FoundPassage[]> {
    const named = Number(BY_NUMBER.exec(text)?.[1]);
    const needed = Math.max(Math.min(stems.length, 2), Math.ceil(stems.length / 3), 1);
    const usable = await this.usableIn(audience);
    await this.readWords(usable.map(({ id }) => id));

    // A word of the title counts twice.
    const scoreOf = ({ number, title }: { number: number | null; title: string | null }, words: string[]) => {
      const inTitle = wordsOf(title ?? '', 'entry');
      const found = stemsAmong([...words, ...inTitle], stems).length + stemsAmong(inTitle, stems).length;
      return number === named ? found + 3 * needed : found;
    };
    const best = <Scored extends { score: number }>(all: Scored[], most: number) =>
      all
        .filter(({ score }) => score >= needed)
        .toSorted((a, b) => b.score - a.score)
        .slice(0, most);

    const scored = usable.map((run) => ({ id: run.id, score: scoreOf(run, this.words.get(run.id) ?? []) }));
    const runs = await this.reports(best(scored, MOST_READ).map(({ id }) => id));
    const passages = runs.map((run) => {
      const passage = bestPassage(run.body, stems, PASSAGE_CHARACTERS);
      return { ...run, passage, score: scoreOf(run, wordsOf(passage, 'entry')) };
    });
    return best(passages, MOST_FOUND).map(({ number, title, createdAt, passage }) => ({
      citation: `Research report ${number}`,
      caution: `a model wrote it from the web on ${createdAt.toISOString().slice(0, 10)}, and it is not the community's word`,
      text: `${title}\n${passage}`,
    }));
  }

  /** The latest version of each document that the chat may use, newest first. */
  private async usableIn(audience: Audience) {
    const runs = await this.db.researchRun.findMany({
      where: FINISHED,
      omit: { report: true },
      orderBy: { id: 'asc' },
    });
    const chats = await chatsById(
      this.db,
      runs.map(({ chatId }) => chatId),
    );
    const usable = runs.filter((run) => {
      const chat = chats.get(run.chatId);
      return chat && mayUse(scopeOfRun(run, chat), audience);
    });
    return [...new Map(usable.map((run) => [`${run.repo}/${run.number}`, run])).values()].toReversed();
  }

  private async readWords(ids: string[]): Promise<void> {
    const unread = await this.reports(ids.filter((id) => !this.words.has(id)));
    for (const { id, body } of unread) this.words.set(id, wordsOf(body, 'entry'));
  }

  private async reports(ids: string[]) {
    if (ids.length === 0) return [];
    const runs = await this.db.researchRun.findMany({
      where: { ...FINISHED, id: { in: ids } },
      orderBy: { id: 'desc' },
    });
    return runs.map((run) => ({ ...run, body: (run.report ?? '').replace(SOURCES, '').replace(/^# .*/, '').trim() }));
  }
}
