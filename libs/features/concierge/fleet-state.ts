import { Injectable } from '@nestjs/common';
import { oldestHeldPosts, waitingApprovalsByKind } from '#approvals';
import { Bots } from '#bots';
import { Db } from '#db';
import { Tiles } from '#features/overview';
import { formatUsd, Spending } from '#models';
import { joinParts } from '#records';
import { Hooks } from '#skill';
import { clip } from '#text';

const SHOWN = 10;
const WARN_AT = 0.8;
const STOPPED = {
  daily_cap: 'at its daily cap',
  monthly_cap: 'at the monthly cap',
  unknown_spend: "waiting for the month's spend (/spend set)",
  no_model: 'without a model key',
};
const STATUS = { active: 'active', paused: 'paused', tripped: 'read-only, as its breaker is open' };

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
    private readonly bots: Bots,
    private readonly tiles: Tiles,
    private readonly spending: Spending,
    private readonly hooks: Hooks,
  ) {}

  async overview(): Promise<string> {
    const [tiles, { month, concerns }] = await Promise.all([this.tiles.all(), this.report()]);
    const lines = tiles.map(({ name, status, stoppedBy, onTelegram, supervised, postsToday, spend }) =>
      joinParts(
        `${name}: ${status === 'active' && stoppedBy ? STOPPED[stoppedBy] : STATUS[status]}`,
        !onTelegram && 'not on Telegram',
        supervised && 'every post needs approval',
        `posts today: ${postsToday}`,
        `chat today: ${formatUsd(spend.todayUsd)} of ${formatUsd(spend.capUsd)}`,
      ),
    );
    return [...lines, '', month, ...(concerns.length > 0 ? concerns : ['Nothing needs you.'])].join('\n');
  }

  async spend(): Promise<string> {
    const total = async (title: string, period: 'today' | 'month', by: 'bot' | 'purpose') => {
      const parts = (await this.spending.totalsBy(period, by)).map((row) => `${row[by]} ${formatUsd(row.usd)}`);
      return `${title}: ${parts.toSorted().join(', ') || 'nothing'}.`;
    };
    const [{ month }, ...lines] = await Promise.all([
      this.report(),
      total('This month by bot', 'month', 'bot'),
      total('This month by purpose', 'month', 'purpose'),
      total('Today', 'today', 'bot'),
    ]);
    return [month, ...lines].join('\n');
  }

  /** Only the bots' own drafts, which the guardrail has passed. What members submitted stays out of every prompt. */
  async drafts(): Promise<string[]> {
    return (await oldestHeldPosts(this.db, SHOWN)).flatMap(({ bot, kind, post }) => {
      const { text } = post.content;
      return text ? [`${bot}'s ${kind}: ${clip(text.replace(/\s+/g, ' '), 200)}`] : [];
    });
  }

  async report(): Promise<Report> {
    const [approvals, skillsConcerns, states, { spentUsd, capUsd }] = await Promise.all([
      waitingApprovalsByKind(this.db),
      this.hooks.concerns(),
      this.bots.states(),
      this.spending.month(),
    ]);
    const resting = states.filter(({ name, status }) => status !== 'active' && this.bots.find(name));

    const queue = approvals.map(
      ({ bot, kind, failed, count }) => `${count} ${kind} (${bot}${failed ? ', failed' : ''})`,
    );
    const waiting =
      queue.length > 0 ? `Waiting for your decision: ${queue.join(', ')}. /approvals shows the cards.` : undefined;
    const concerns = [
      waiting,
      ...resting.map(({ name, status }) => `${name} is ${STATUS[status]}. /resume ${name} lets it answer again.`),
      ...[...this.bots.problems].map(([name, problem]) => `${name} did not load: ${clip(problem, 300)}`),
      ...skillsConcerns,
      spentUsd > capUsd * WARN_AT && "More than 80% of the month's budget is spent.",
    ].filter((line) => typeof line === 'string');
    return { waiting, concerns, month: `Spent this month: ${formatUsd(spentUsd)} of ${formatUsd(capUsd)}.` };
  }
}
