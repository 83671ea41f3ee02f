import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isSpendUnknown } from '#bots';
import { describeStated, formatUsd, Spending, Stated, Statement } from '#models';
import { defineOperation, type Operation, paged, type Skill } from '#skill';

const Line = z.object({
  day: z.string(),
  bot: z.string(),
  purpose: z.string(),
  model: z.string(),
  calls: z.int(),
  usd: z.number(),
});
const Report = paged(Line).extend({
  today: z.string(),
  /** A restore lost the month's spend, and no model is called until the owner states it. */
  isUnknown: z.boolean(),
  month: z.object({ spentUsd: z.number(), heldUsd: z.number(), capUsd: z.number() }),
});

function summarise({ items, today, month, isUnknown }: z.infer<typeof Report>): string {
  if (isUnknown) return "This month's spend is unknown since the restore. State it with /spend set <dollars>.";
  const byBot = new Map<string, number>();
  for (const { bot, usd } of items.filter(({ day }) => day === today)) byBot.set(bot, (byBot.get(bot) ?? 0) + usd);
  const lines = [...byBot].map(([bot, usd]) => `${bot} ${formatUsd(usd)}`);
  return `This month: ${formatUsd(month.spentUsd)} of ${formatUsd(month.capUsd)}.\nToday: ${lines.join(', ') || 'nothing'}.`;
}

function parseStatement(args: string) {
  const [usd, todayUsd] = args.split(/[\s,;]+today[\s:]*/i);
  return { usd, todayUsd };
}

@Injectable()
export class SpendSkill implements Skill {
  readonly name = 'spend';
  readonly host = 'responder';
  readonly everyBot = true;

  constructor(private readonly spending: Spending) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'spend.report',
      description: 'Show the spend by day, bot, purpose and model',
      input: z.object({ days: z.coerce.number().int().min(1).max(366).default(31) }),
      output: Report,
      access: { role: 'owner', chat: 'team' },
      admin: 'GET spend',
      command: { name: 'spend', control: true },
      run: async ({ days }, { db }) => {
        const { today, lines: items } = await this.spending.lastDays(days, db);
        const month = await this.spending.month(db);
        return { items, next: null, today, month, isUnknown: await isSpendUnknown(db) };
      },
      render: summarise,
    }),
    defineOperation({
      name: 'spend.state',
      description: "State this month's spend so far, after a restore",
      input: Statement,
      output: Stated,
      access: { role: 'owner' },
      writes: true,
      admin: 'PUT spend',
      command: { name: 'spend set', usage: '<dollars> [today <dollars>]', parse: parseStatement, control: true },
      run: (statement, { db }) => this.spending.stateMonth(statement, db),
      render: describeStated,
    }),
  ];
}
