import { Injectable } from '@nestjs/common';
import { type BotContext, Personas, standingOf } from '#bots';
import { type Channel, Channels } from '#channel';
import { type BotConfig, Settings, type Tier } from '#config';
import { Turns, type Update } from '#conversations';
import type { Evidence, Said } from '#posts';
import type { ModelMessage, TextBlock } from '#prompts';
import { type Caller, chatPrompt, commandsOf, refusalFor, type Scene, Skills } from '#skill';
import { Clock } from '#time';
import { conversationOf, evidenceInContexts } from './evidence.js';
import { freshStart, quotesOthers } from './history.js';

export interface Prompt {
  tier: Tier;
  scene: Scene;
  system: TextBlock[];
  messages: ModelMessage[];
  /** It holds words of someone other than the asker. */
  quotesOthers: boolean;
  evidence: Evidence[];
  conversation: Said[];
}

@Injectable()
export class Prompts {
  constructor(
    private readonly settings: Settings,
    private readonly personas: Personas,
    private readonly turns: Turns,
    private readonly skills: Skills,
    private readonly channels: Channels,
    private readonly clock: Clock,
  ) {}

  async build(botContext: BotContext, update: Update, caller: Caller): Promise<Prompt> {
    const { bot, chat, personaVersion, ownerId } = botContext;
    const { from, repliedTo, chatId, topic } = update;
    const [persona, { turns, ...names }, photos, ...offered] = await Promise.all([
      this.personas.text(bot.name, personaVersion),
      this.turns.conversation({ bot: bot.name, chatId, topic, ownerId, limit: bot.triggers.limits.history_turns }),
      this.fetchPhotos(this.channels.of(chat), bot, update),
      ...this.skills.of(bot).flatMap((skill) => skill.context?.(caller) ?? []),
    ]);
    const contexts = offered.filter((context) => context !== undefined);
    const allowed = this.skills
      .operationsOf(bot)
      .map(({ operation }) => operation)
      .filter((operation) => !refusalFor(operation, caller));
    const now = this.clock.now();

    const bringsOthers =
      Boolean(photos.some(Boolean) || update.forwarded || repliedTo?.forwarded) ||
      contexts.some((context) => context.quotesOthers);
    // Old turns are left out only where that spares the asker a tap.
    const fresh = freshStart(turns, from.id, now);
    const mayWrite = allowed.some(({ tool, writes }) => tool && writes);
    const history = mayWrite && !bringsOthers && !quotesOthers(fresh, update) ? fresh : turns;

    const scene: Scene = {
      ...names,
      persona,
      zone: this.settings.zone,
      now,
      chat,
      standingOf: (userId) => standingOf(botContext, userId),
      roles: caller.roles,
      commands: commandsOf(allowed),
      contexts,
      history,
      update,
      photos,
    };
    return {
      ...chatPrompt(scene),
      tier: contexts.find(({ tier }) => tier)?.tier ?? bot.triggers.tiers.reply,
      scene,
      quotesOthers: bringsOthers || quotesOthers(history, update),
      evidence: evidenceInContexts(contexts),
      conversation: conversationOf(history, update),
    };
  }

  /** The message's own photos or, without any, those of the message replied to. */
  private async fetchPhotos(channel: Channel, bot: BotConfig, update: Update): Promise<(Buffer | undefined)[]> {
    const own = await channel.photosOf(bot, update);
    const ids = own.length > 0 ? own : await channel.photosOf(bot, update.repliedTo ?? {});
    return Promise.all(ids.map((id) => channel.download(bot, id)));
  }
}
