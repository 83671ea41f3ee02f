import { Injectable } from '@nestjs/common';
import { Bots, Chats, Personas, type Place } from '#bots';
import type { BotConfig } from '#config';
import { clip } from '#text';
import { FeedOptions } from './settings.js';

const OPENING_LIMIT = 500;

export interface Brand {
  bot: BotConfig;
  interests: string;
  /** Whether the bot is connected and has heads-ups turned on. */
  wantsPosts: boolean;
  /** Where its heads-ups go, if it wants them and has a group. */
  home?: Place;
}

/** Every bot that speaks to a community, which leaves out the owner's concierge. */
@Injectable()
export class Brands {
  constructor(
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly personas: Personas,
  ) {}

  all(): Promise<Brand[]> {
    return Promise.all(this.bots.all.filter(({ triggers }) => triggers.chat !== 'owner').map((bot) => this.of(bot)));
  }

  private async of(bot: BotConfig): Promise<Brand> {
    const { interests, heads_up } = bot.options('feeds', FeedOptions);
    const wantsPosts = heads_up && this.bots.isConnected(bot);
    return {
      bot,
      wantsPosts,
      interests: interests ?? clip((await this.personas.current(bot.name)).text.replace(/\s+/g, ' '), OPENING_LIMIT),
      home: wantsPosts ? await this.chats.homeOf(bot) : undefined,
    };
  }
}
