import { Injectable } from '@nestjs/common';
import { type BotContext, BotContexts, Bots, Limits } from '#bots';
import { waitingMessages } from '#bus';
import { Channels } from '#channel';
import type { BotConfig } from '#config';
import { type Update, UPDATES } from '#conversations';
import { type Chat, Db } from '#db';
import { Refusal } from '#errors';
import { type Hosted, Skills } from '#skill';
import { DAY_MS, pause } from '#time';
import { AccessCheck } from './access-check.js';

/** Long enough for the other bots' copies of a command to be stored. */
const OTHER_BOTS_WAIT_MS = 400;

/** Every bot in a group may see a command that names no bot. This decides whose it is. */
@Injectable()
export class BotChoice {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly channels: Channels,
    private readonly skills: Skills,
    private readonly limits: Limits,
    private readonly access: AccessCheck,
  ) {}

  /** Whether a bare command replies to another of our bots, which has that command and is still in the group. */
  async repliesToAnother({ chat }: BotContext, { command, repliedTo }: Update): Promise<boolean> {
    if (!command?.fingerprint || !repliedTo?.isBot) return false;
    const bot = this.bots.findByAccount(repliedTo.from.id);
    if (!bot || this.skills.family(bot, command.name).length === 0) return false;
    return this.mayBeIn(chat, bot);
  }

  /** The first bot to claim a bare command answers, but a bot that would refuse it leaves it to one that would run it. */
  async claim(update: Update, wouldRefuse: boolean, waitedMs: number): Promise<boolean> {
    const { command, chatId, bot } = update;
    if (!command?.fingerprint) return true;
    if (wouldRefuse) {
      // The wait counts from the command's arrival, or a flood of such commands would hold up the conversation.
      await pause(Math.max(0, OTHER_BOTS_WAIT_MS - waitedMs));
      if (await this.anotherBotWouldRun(update, command.fingerprint)) return false;
    }
    return this.limits.isFirst(`command/${chatId}/${command.fingerprint}`, bot, DAY_MS);
  }

  /**
   * Refuses a bare command that would change this bot's own data, if another bot in the group would run it too. The
   * skills that every bot has keep their data for the whole fleet, so any bot may run those.
   */
  async requireOneWriter({ bot: me, chat }: BotContext, update: Update, { skill, operation }: Hosted): Promise<void> {
    if (!update.command?.fingerprint || !operation.writes || skill.everyBot) return;
    const channel = this.channels.of(chat);
    const writers = [];
    for (const bot of this.bots.all) {
      const isRival = async () =>
        channel.hasAccount(bot) && (await this.wouldRun(bot, update)) && this.mayBeIn(chat, bot);
      if (bot.name === me.name || (await isRival())) writers.push(bot.name);
    }
    if (writers.length === 1) return;

    const how = 'Send it again as a reply to that bot, or mention the bot at the end of it.';
    throw new Refusal(`Is that for ${writers.join(' or ')}? ${how}`, 'conflict');
  }

  /** A bot counts as present unless it is known to be absent, or a write meant for it could change another's data. */
  private async mayBeIn(chat: Chat, bot: BotConfig): Promise<boolean> {
    return (await this.channels.of(chat).isMember(bot, chat)) !== false;
  }

  /** Whether another bot that would run the command still has its copy in the queue. */
  private async anotherBotWouldRun({ chatId, bot: name }: Update, fingerprint: string): Promise<boolean> {
    for (const copy of await waitingMessages(this.db, UPDATES, { command: { fingerprint } })) {
      const bot = copy.chatId === chatId && copy.bot !== name && this.bots.find(copy.bot);
      if (bot && (await this.wouldRun(bot, copy))) return true;
    }
    return false;
  }

  private async wouldRun(bot: BotConfig, update: Update): Promise<boolean> {
    const operation = this.skills.match(bot, update)?.operation;
    if (!operation) return false;
    const context = await this.botContexts.of({ bot, chatId: update.chatId, userId: update.from.id });
    const { chatNotAllowed, refusal } = this.access.admit(context, update, operation);
    return !chatNotAllowed && !refusal;
  }
}
