import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { clip, DAY_MS, Settings } from '#config';
import { Db } from '#db';
import { Tiles } from '#features/overview';
import { formatUsd, localDay, toUsd } from '#models';
import { Outgoing } from '#posts';
import { joinParts } from '#records';

const SHOWN = 10;
const WARN_AT = 0.8;
const STATUS = { active: 'active', paused: 'paused', tripped: 'read-only, as its breaker is open' };

const CarriesPost = z.object({ post: Outgoing });

/** The state of the fleet in words, for a command, a tool and the daily brief alike. */
@Injectable()
export class FleetState {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly tiles: Tiles,
  ) {}

  async overview(): Promise<string> {
    const [tiles, month, concerns] = await Promise.all([this.tiles.all(), this.month(), this.concerns()]);
    const lines = tiles.map(({ name, status, onTelegram, supervised, postsToday, spend }) =>
      joinParts(
        `${name}: ${STATUS[status]}`,
        !onTelegram && 'not on Telegram',
        supervised && 'every post needs approval',
        `posts today: ${postsToday}`,
        `chat today: ${formatUsd(spend.todayUsd)} of ${formatUsd(spend.capUsd)}`,
      ),
    );
    return [...lines, '', month.line, ...(concerns.length > 0 ? concerns : ['Nothing needs you.'])].join('\n');
  }

  async spend(): Promise<string> {
    const today = localDay(this.settings.zone);
    const where = { day: { startsWith: today.slice(0, 7) } };
    const total = async (title: string, by: 'bot' | 'purpose', day?: string) => {
      const sums = await this.db.spend.groupBy({ by: [by], where: day ? { day } : where, _sum: { cost: true } });
      const parts = sums.map((row) => `${row[by]} ${formatUsd(toUsd(row._sum.cost ?? 0))}`);
      return `${title}: ${parts.toSorted().join(', ') || 'nothing'}.`;
    };
    const [month, ...lines] = await Promise.all([
      this.month(),
      total('This month by bot', 'bot'),
      total('This month by purpose', 'purpose'),
      total('Today', 'bot', today),
    ]);
    return [month.line, ...lines].join('\n');
  }

  /** Counts, by bot and kind. */
  async waiting(): Promise<string | undefined> {
    const groups = await this.db.approval.groupBy({
      by: ['bot', 'kind', 'status'],
      where: { status: { in: ['pending', 'failed'] } },
      _count: true,
      orderBy: [{ bot: 'asc' }, { kind: 'asc' }],
    });
    const parts = groups.map(
      ({ bot, kind, status, _count }) => `${_count} ${kind} (${bot}${status === 'failed' ? ', failed' : ''})`,
    );
    return parts.length > 0 ? `Waiting for your decision: ${parts.join(', ')}. /approvals shows the cards.` : undefined;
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

  /** What the owner should act on. Empty when all is well. */
  async concerns(): Promise<string[]> {
    const names = this.bots.all.map(({ name }) => name);
    const recent = { bot: { in: names }, createdAt: { gt: new Date(Date.now() - DAY_MS) } };
    const [waiting, resting, setAside, undelivered, month] = await Promise.all([
      this.waiting(),
      this.db.botState.findMany({ where: { name: { in: names }, status: { not: 'active' } } }),
      this.db.work.count({ where: { status: 'failed' } }),
      this.db.post.count({ where: { ...recent, status: { in: ['unknown', 'failed'] } } }),
      this.month(),
    ]);
    return [
      waiting,
      ...resting.map(({ name, status }) => `${name} is ${STATUS[status]}. /resume ${name} lets it answer again.`),
      ...[...this.bots.problems].map(([name, problem]) => `${name} did not load: ${clip(problem, 300)}`),
      setAside > 0 && `Work that kept failing and was set aside: ${setAside}. The portal can replay it.`,
      undelivered > 0 && `Posts of the last day that failed or may not have arrived: ${undelivered}.`,
      month.isNearCap && "More than 80% of the month's budget is spent.",
    ].filter((line) => typeof line === 'string');
  }

  async month(): Promise<{ line: string; isNearCap: boolean }> {
    const scope = `month/${localDay(this.settings.zone).slice(0, 7)}`;
    const spent = toUsd((await this.db.budget.findUnique({ where: { scope } }))?.spent ?? 0);
    const cap = this.settings.values.MONTHLY_BUDGET_USD;
    return { line: `Spent this month: ${formatUsd(spent)} of ${formatUsd(cap)}.`, isNearCap: spent > cap * WARN_AT };
  }
}
