import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Bots } from '#bots';
import { Db, type FeedItem, type FeedItemStatus, jsonb, Prisma } from '#db';
import { ResearchSettings } from '#features/research';
import { asData, MalformedVerdict, Models } from '#models';
import { withoutAddresses } from '#posts';
import { clip } from '#text';
import { Clock, DAY_MS, MINUTE_MS } from '#time';
import { type Brand, Brands } from './brands.js';
import { keyOf } from './identity.js';
import { ItemStore } from './item-store.js';
import { scoringRules, scoringVerdict, sourceOf } from './prompts.js';

export const HEADS_UP_ABOVE = 0.7;

const ITEMS_PER_CALL = 25;
const CALLS_AT_ONCE = 4;
const PAGE = 20 * ITEMS_PER_CALL;
const TOKENS_PER_ITEM = 300;
const SUMMARY_LIMIT = 700;
/** An item that has waited this long for a budget or an API key is too old to post. */
const STALE_MS = 3 * DAY_MS;

const storeScores = (results: Result[]) => Prisma.sql`
  UPDATE "FeedItem" i SET status = r.status, scores = coalesce(r.scores, i.scores), "topScore" = r."topScore", summary = r.summary
  FROM jsonb_to_recordset(${jsonb(results)}) AS r(id int, status "FeedItemStatus", scores jsonb, "topScore" float, summary text)
  WHERE i.id = r.id AND i.id = ANY (${results.map(({ id }) => id)}::int[])`;

type Item = Pick<FeedItem, 'id' | 'title' | 'text' | 'createdAt'>;
type Finding = { instructs: boolean; relevance: Record<string, number>; summary: string };
type Judge = (items: Item[]) => Promise<Map<Item, Finding> | undefined>;

interface Result {
  id: number;
  status: FeedItemStatus;
  scores?: Record<string, number>;
  topScore?: number;
  summary?: string;
}

/** An item's label in the prompt. It cannot be guessed, so one item's text cannot give a verdict for another. */
const labelOf = ({ id, createdAt }: Item) => keyOf(id, createdAt).slice(0, 8);

/** Scores the waiting items for every brand, many to a call. */
@Injectable()
export class FeedScorer {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly research: ResearchSettings,
    private readonly brands: Brands,
    private readonly models: Models,
    private readonly store: ItemStore,
    private readonly clock: Clock,
  ) {}

  async scoreWaiting(signal: AbortSignal): Promise<void> {
    await this.db.feedItem.updateMany({
      where: { status: 'waiting', createdAt: { lt: this.clock.ago(STALE_MS) } },
      data: { status: 'unscored' },
    });
    // Mail never shares a call with a feed's items, whose summaries are posted without approval.
    for (const origin of [{ equals: 'mail' }, { not: 'mail' }] as const) {
      for (;;) {
        const page = await this.db.feedItem.findMany({
          where: { status: 'waiting', feed: { origin, active: true } },
          select: { id: true, title: true, text: true, createdAt: true },
          orderBy: { id: 'asc' },
          take: PAGE,
        });
        if (page.length === 0) break;
        await this.scorePage(await this.store.withoutDuplicates(page), this.judgeFor(await this.brands.all(), signal));
      }
    }
  }

  private async scorePage(page: Item[], judge: Judge): Promise<void> {
    const limit = pLimit(CALLS_AT_ONCE);
    const calls = Array.from({ length: Math.ceil(page.length / ITEMS_PER_CALL) }, (_, index) =>
      limit(async () => {
        const items = page.slice(index * ITEMS_PER_CALL, (index + 1) * ITEMS_PER_CALL);
        await this.db.$executeRaw(storeScores(await score(items, judge)));
      }),
    );
    for (const call of await Promise.allSettled(calls)) if (call.status === 'rejected') throw call.reason;
  }

  private judgeFor(brands: Brand[], signal: AbortSignal): Judge {
    const kind = scoringVerdict(brands);
    const system = scoringRules(brands);
    return async (items) => {
      const labels = items.map(labelOf);
      const answer = await this.models
        .judge(kind, {
          bot: this.bots.get(this.research.botName),
          purpose: 'feed scoring',
          key: `feeds/${keyOf(labels, system)}`,
          pool: 'work',
          tier: 'fast',
          system,
          messages: [{ role: 'user', content: items.map((item) => asData(labelOf(item), sourceOf(item))).join('\n') }],
          maxTokens: (items.length + 2) * TOKENS_PER_ITEM,
          timeoutMs: 2 * MINUTE_MS,
          signal,
        })
        .catch((error: unknown) => {
          if (!(error instanceof MalformedVerdict)) throw error;
        });
      const findings = answer?.verdict?.items;
      if (!findings) return undefined;
      return new Map(
        items.flatMap((item, index) => {
          const [finding, rival] = findings.filter(({ id }) => id === labels[index]);
          return finding && !rival ? [[item, finding]] : [];
        }),
      );
    };
  }
}

/**
 * Scores items so that one bad item cannot affect the others. A batch that fails is split in half. If an item tries to
 * instruct the model, the rest are scored again without it.
 */
async function score(items: Item[], judge: Judge): Promise<Result[]> {
  if (items.length === 0) return [];
  const findings = await judge(items);
  if (!findings && items.length > 1) {
    const half = Math.ceil(items.length / 2);
    return [...(await score(items.slice(0, half), judge)), ...(await score(items.slice(half), judge))];
  }
  if (!findings?.size) return items.map(({ id }) => ({ id, status: 'unscored' }));

  const suspects = [...findings].filter(([, { instructs }]) => instructs);
  const settled = new Map(suspects.length > 0 ? suspects : findings);
  const rest = items.filter((item) => !settled.has(item));
  return [...[...settled].map(([item, finding]) => resultOf(item, finding)), ...(await score(rest, judge))];
}

function resultOf({ id }: Item, { instructs, relevance, summary }: Finding): Result {
  if (instructs) return { id, status: 'suspect' };
  const values = Object.values(relevance);
  if (values.some((value) => value < 0 || value > 1)) return { id, status: 'unscored' };
  const topScore = Math.max(0, ...values);
  return {
    id,
    status: topScore > HEADS_UP_ABOVE ? 'relevant' : 'quiet',
    scores: relevance,
    topScore,
    summary: clip(withoutAddresses(summary), SUMMARY_LIMIT),
  };
}
