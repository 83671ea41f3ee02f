import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Channels } from '#channel';
import { type BotConfig, loadBots, Preset, Settings } from '#config';
import { batched, type BotState, BotStatus, Db, defineStatement, type Tx } from '#db';
import { Refusal } from '#errors';
import { Clock } from '#time';
import { BOTS_PRESET } from './preset.js';

const READ_INACTIVE = defineStatement({
  input: z.array(z.string()),
  row: z.object({ name: z.string(), status: z.enum(BotStatus) }),
  sql: `SELECT name, status::text FROM "BotState" WHERE status <> 'active' AND $1::jsonb ? name`,
});

/** The bots that are configured, and whether each is running. */
@Injectable()
export class Bots {
  /** Why a bot did not load, by its name. */
  readonly problems: Map<string, string>;
  readonly conciergeName: string;
  private readonly configs: Map<string, BotConfig>;

  constructor(
    settings: Settings,
    preset: Preset,
    private readonly db: Db,
    private readonly clock: Clock,
    private readonly channels: Channels,
  ) {
    this.conciergeName = preset.get(BOTS_PRESET).concierge;
    ({ bots: this.configs, problems: this.problems } = loadBots(settings));
  }

  get all(): BotConfig[] {
    return [...this.configs.values()];
  }

  /** The bots that can speak for the fleet, best first: the connected ones, and the concierge before the others. */
  get messengers(): BotConfig[] {
    const rank = (bot: BotConfig) => (this.isConnected(bot) ? 0 : 2) + (bot.name === this.conciergeName ? 0 : 1);
    return this.all.toSorted((a, b) => rank(a) - rank(b));
  }

  /** Whether the bot has an account on any real platform. Without one, it speaks only in the playground. */
  isConnected(bot: BotConfig): boolean {
    return this.accountIdsOf(bot).length > 0;
  }

  /** The bot that a message's sender is, if it is one of ours. */
  findByAccount(personId: string): BotConfig | undefined {
    return this.all.find((bot) => this.accountIdsOf(bot).includes(personId));
  }

  private accountIdsOf(bot: BotConfig): string[] {
    return this.channels.all.flatMap((channel) => channel.accountIdOf?.(bot) ?? []);
  }

  find(name: string): BotConfig | undefined {
    return this.configs.get(name);
  }

  get(name: string): BotConfig {
    const bot = this.configs.get(name);
    if (bot) return bot;
    const names = [...this.configs.keys()].join(', ');
    throw new Refusal(this.problems.get(name) ?? `There is no such bot. The bots are: ${names}.`, 'not_found');
  }

  /** Takes a bot out of this process, and leaves the others running. */
  disable(name: string, problem: string): void {
    this.configs.delete(name);
    this.problems.set(name, problem);
  }

  readonly status = batched(async (names: string[]): Promise<BotStatus[]> => {
    const resting = await this.db.run(READ_INACTIVE, [...new Set(names)]);
    return names.map((name) => resting.find((bot) => bot.name === name)?.status ?? 'active');
  });

  /** False if the bot already had that status. Resuming starts the breaker's count afresh. */
  async setStatus(tx: Tx, name: string, status: BotStatus): Promise<boolean> {
    const where = { name, status: status === 'tripped' ? ('active' as const) : { not: status } };
    const { count } = await tx.botState.updateMany({ where, data: { status, changedAt: this.clock.date() } });
    if (status === 'active') {
      const now = this.clock.date();
      await tx.botState.updateMany({ where: { name, quietUntil: { gt: now } }, data: { quietUntil: now } });
    }
    return count > 0;
  }

  async register(): Promise<void> {
    await this.db.botState.createMany({ data: this.all.map(({ name }) => ({ name })), skipDuplicates: true });
  }

  /** Every bot that has ever been registered, by name, including those that are no longer configured. */
  states(): Promise<Pick<BotState, 'name' | 'status'>[]> {
    return this.db.botState.findMany({ select: { name: true, status: true }, orderBy: { name: 'asc' } });
  }

  stateOf(name: string, tx: Tx = this.db): Promise<Pick<BotState, 'status' | 'supervised'>> {
    return tx.botState.findUniqueOrThrow({ where: { name }, select: { status: true, supervised: true } });
  }

  /** Every post of a supervised bot waits for approval. */
  async setSupervised(tx: Tx, name: string, supervised: boolean): Promise<void> {
    await tx.botState.update({ where: { name }, data: { supervised } });
  }

  /** After a restore, the bot posts nothing that fell due before this time, as it may have done so already. */
  async quietUntil(name: string, tx: Tx = this.db): Promise<Date> {
    return (await tx.botState.findUnique({ where: { name } }))?.quietUntil ?? new Date(0);
  }
}
