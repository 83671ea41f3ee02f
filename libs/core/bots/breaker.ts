import { Injectable } from '@nestjs/common';
import type { BotConfig } from '#config';
import type { Prisma, Rejection, Tx } from '#db';
import { Clock, HOUR_MS } from '#time';
import { Bots } from './bots.js';

/** Makes a bot read-only when too many of its replies are silenced. */
@Injectable()
export class Breaker {
  constructor(
    private readonly bots: Bots,
    private readonly clock: Clock,
  ) {}

  /** Records a silenced reply. If that trips the breaker, returns the rejections that counted. */
  async record(
    tx: Tx,
    bot: BotConfig,
    rejection: Omit<Prisma.RejectionCreateManyInput, 'bot'>,
  ): Promise<Rejection[] | undefined> {
    // Without the lock, two rejections that commit together could each see one too few.
    await tx.$executeRaw`SELECT FROM "BotState" WHERE name = ${bot.name} FOR UPDATE`;
    await tx.rejection.createMany({
      data: { ...rejection, bot: bot.name, at: this.clock.date() },
      skipDuplicates: true,
    });
    const counted = await this.counted(tx, bot);
    const opens =
      counted.length >= bot.triggers.breaker.rejections && (await this.bots.setStatus(tx, bot.name, 'tripped'));
    return opens ? counted : undefined;
  }

  /** The rejections within the window since the bot was last resumed, at most `per_member` from each member. */
  async counted(tx: Tx, bot: BotConfig): Promise<Rejection[]> {
    const { hours, per_member } = bot.triggers.breaker;
    const { changedAt } = await tx.botState.findUniqueOrThrow({ where: { name: bot.name } });
    const since = new Date(Math.max(changedAt.getTime(), this.clock.now() - hours * HOUR_MS));
    const recent = await tx.rejection.findMany({
      where: { bot: bot.name, at: { gte: since } },
      orderBy: { at: 'asc' },
    });
    const perMember = new Map<string, number>();
    return recent.filter(({ userId }) => {
      const count = (perMember.get(userId) ?? 0) + 1;
      perMember.set(userId, count);
      return count <= per_member;
    });
  }
}
