import { Injectable } from '@nestjs/common';
import { answeredSince } from '#conversations';
import { Db, type Insight, jsonb } from '#db';
import { isUsedIn } from '../scope.js';
import { countShared, termsOf } from '../terms.js';
import { NoteIndex } from './similarity.js';

const USED_SHARE = 0.6;
const FEWEST_TERMS = 2;

/** An insight is referred to when a question and its answer hold most of its words. Being in the prompt is not enough. */
@Injectable()
export class References {
  constructor(private readonly db: Db) {}

  async note(insights: Insight[], since: Date | undefined): Promise<void> {
    if (insights.length === 0) return;
    const index = new NoteIndex<Insight>();
    for (const insight of insights) index.add(insight, insight);

    const referred = new Map<string, Date>();
    for await (const turn of answeredSince(this.db, since)) {
      const text = `${turn.text}\n${turn.reply}`;
      const said = termsOf(text);
      for (const { item, terms } of index.near({ text, tags: [] })) {
        const isUsed = countShared(terms, said) >= Math.max(FEWEST_TERMS, terms.size * USED_SHARE);
        if (isUsed && isUsedIn(item, turn)) referred.set(item.id, turn.createdAt);
      }
    }
    const rows = [...referred].map(([id, at]) => ({ id, at }));
    await this.db.$executeRaw`
       UPDATE "Insight" i SET "referredAt" = r.at FROM jsonb_to_recordset(${jsonb(rows)}) AS r(id text, at timestamptz)
       WHERE i.id = r.id AND i."referredAt" < r.at`;
  }
}
