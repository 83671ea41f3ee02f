import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Bots } from '#bots';
import { type Channel, Channels, type MenuItem } from '#channel';
import { type BotConfig, Log } from '#config';
import { Intake, Skills } from '#skill';
import { pause } from '#time';

const STOP_WAIT_MS = 5000;

/** Keeps each bot listening on each channel where it has an account. One bot's trouble never affects another. */
@Injectable()
export class Ingress implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private listeners: Promise<void>[] = [];

  constructor(
    private readonly log: Log,
    private readonly bots: Bots,
    private readonly channels: Channels,
    private readonly skills: Skills,
    private readonly intake: Intake,
  ) {}

  onApplicationBootstrap(): void {
    this.listeners = this.channels.all.flatMap((channel) =>
      this.bots.all.filter((bot) => channel.hasAccount(bot)).map((bot) => this.listen(channel, bot)),
    );
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.race([Promise.all(this.listeners), pause(STOP_WAIT_MS)]);
  }

  private async listen(channel: Channel, bot: BotConfig): Promise<void> {
    channel
      .setMenu?.(bot, this.menuOf(bot))
      .catch((error: unknown) => this.log.debug('menu not published', { bot: bot.name, error }));
    await channel.listen?.(bot, (events) => this.intake.accept(bot, events), this.stopping.signal);
  }

  /** The menu is the same for everyone, so the owner's commands are left to /help. */
  private menuOf(bot: BotConfig): MenuItem[] {
    const menu = new Map<string, MenuItem>();
    for (const { operation } of this.skills.operationsOf(bot)) {
      const { command, access, description } = operation;
      const word = command?.name.split(' ')[0];
      if (word && !command?.hidden && access.role !== 'owner' && access.role !== 'deputy' && !menu.has(word))
        menu.set(word, { command: word, description });
    }
    return [...menu.values()];
  }
}
