import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, BudgetDays } from '#bots';
import { Settings } from '#config';
import { type BotState, Db } from '#db';
import { Tiles } from '#features/overview';
import { formatUsd, toUsd } from '#models';
import { Outgoing } from '#posts';
import { joinParts } from '#records';
import { clip } from '#text';

const SHOWN = 10;
const WARN_AT = 0.8;
const STATUS = { active: 'active', paused: 'paused', tripped: 'read-only, as its breaker is open' };

const CarriesPost = z.object({ post: Outgoing });

const COUNTS = `
  SELECT
    (SELECT coalesce(jsonb_agg(a ORDER BY bot, kind), '[]') FROM (
       SELECT bot, kind, status = 'failed' AS failed, count(*) FROM "Approval"
       WHERE status IN ('pending', 'failed') GROUP BY 1, 2, 3) a) AS approvals,
    (SELECT coalesce(jsonb_agg(s ORDER BY name), '[]') FROM "BotState" s
     WHERE status <> 'active' AND $1::jsonb -> 'bots' ? name) AS resting,
    (SELECT count(*)::int FROM "Work" WHERE status = 'failed') AS "setAside",
    (SELECT count(*)::int FROM "Post"
     WHERE bot = ANY (ARRAY(SELECT jsonb_array_elements_text($1::jsonb -> 'bots')))
       AND "createdAt" > now() - interval '1 day' AND status IN ('unknown', 'failed')) AS undelivered,
    coalesce((SELECT spent FROM "Budget" WHERE scope = $1::jsonb ->> 'scope'), 0)::float8 AS spent`;

interface Counts {
  approvals: { bot: string; kind: string; failed: boolean; count: number }[];
  resting: Pick<BotState, 'name' | 'status'>[];
  setAside: number;
  undelivered: number;
  spent: number;
}

interface Report {
  /** The approvals, counted by bot and kind. */
  waiting: string | undefined;
  /** All that the owner should act on, `waiting` included. Empty when all is well. */
  concerns: string[];
  month: string;
}

/** The state of the fleet in words, for a command, a tool and the daily brief alike. */
@Injectable()
export class FleetState {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly tiles: Tiles,
    private readonly days: BudgetDays,
  ) {}

  async overview(): Promise<string> {
    const [tiles, { month, concerns }] = await Promise.all([this.tiles.all(), this.report()]);
    const lines = tiles.map(({ name, status, onTelegram, supervised, postsToday, spend }) =>
      joinParts(
        `${name}: ${STATUS[status]}`,
        !onTelegram && 'not on Telegram',
        supervised && 'every post needs approval',
        `posts today: ${postsToday}`,
        `chat today: ${formatUsd(spend.todayUsd)} of ${formatUsd(spend.capUsd)}`,
      ),
    );
    return [...lines, '', month, ...(concerns.length > 0 ? concerns : ['Nothing needs you.'])].join('\n');
  }

  async spend(): Promise<string> {
    const { day: today } = await this.days.today();
    const where = { day: { startsWith: today.slice(0, 7) } };
    const total = async (title: string, by: 'bot' | 'purpose', day?: string) => {
      const sums = await this.db.spend.groupBy({ by: [by], where: day ? { day } : where, _sum: { cost: true } });
      const parts = sums.map((row) => `${row[by]} ${formatUsd(toUsd(row._sum.cost ?? 0))}`);
      return `${title}: ${parts.toSorted().join(', ') || 'nothing'}.`;
    };
    const [{ month }, ...lines] = await Promise.all([
      this.report(),
      total('This month by bot', 'bot'),
      total('This month by purpose', 'purpose'),
      total('Today', 'bot', today),
    ]);
    return [month, ...lines].join('\n');
  }

  /** Only the bots' own drafts, which the guardrail has passed. What members submitted stays out of every prompt. */
  async drafts(): Promise<string[]> {
    const rows = await this.db.approval.findMany({
      where: { status: 'pending', key: { startsWith: 'post:' } },
      orderBy: { id: 'asc' },
      take: SHOWN,
    });
    return rows.flatMap(({ bot, kind, payload }) => {
      const text = CarriesPost.safeParse(payload).data?.post.content.text;
      return text ? [`${bot}'s ${kind}: ${clip(text.replace(/\s+/g, ' '), 200)}`] : [];
    });
  }

  async report(): Promise<Report> {
    const { day } = await this.days.today();
    const scope = `month/${day.slice(0, 7)}`;
    const bots = this.bots.all.map(({ name }) => name);
    const [counts] = await this.db.batch<Counts>(COUNTS, { scope, bots });
    const { approvals, resting, setAside, undelivered, spent } = counts as Counts;
    const cap = this.settings.values.MONTHLY_BUDGET_USD;

    const queue = approvals.map(
      ({ bot, kind, failed, count }) => `${count} ${kind} (${bot}${failed ? ', failed' : ''})`,
    );
    const waiting =
      queue.length > 0 ? `Waiting for your decision: ${queue.join(', ')}. /approvals shows the cards.` : undefined;
    const concerns = [
      waiting,
      ...resting.map(({ name, status }) => `${name} is ${STATUS[status]}. /resume ${name} lets it answer again.`),
      ...[...this.bots.problems].map(([name, problem]) => `${name} did not load: ${clip(problem, 300)}`),
      setAside > 0 && `Work that kept failing and was set aside: ${setAside}. The portal can replay it.`,
      undelivered > 0 && `Posts of the last day that failed or may not have arrived: ${undelivered}.`,
      toUsd(spent) > cap * WARN_AT && "More than 80% of the month's budget is spent.",
    ].filter((line) => typeof line === 'string');
    return { waiting, concerns, month: `Spent this month: ${formatUsd(toUsd(spent))} of ${formatUsd(cap)}.` };
  }
}
