import { Injectable } from '@nestjs/common';
import { Bots, isAllowedChat, type BotContext, BotContexts } from '#bots';
import { Channels } from '#channel';
import type { Request, Update } from '#conversations';
import { type Content, mentionOf } from '#posts';
import { escalateTool, Hooks } from '#skill';
import type { Tool } from './tools.js';

/** One turn's `escalate` tool, and what the model did with it. */
export interface Escalating {
  tools: Tool[];
  isPassedOn?: boolean;
  mention?: Content['mention'];
  handOverTo?: string;
}

/** The model only picks a topic. The owner's settings decide who is told. */
@Injectable()
export class Escalations {
  constructor(
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly channels: Channels,
    private readonly hooks: Hooks,
  ) {}

  begin(context: BotContext, request: Request): Escalating {
    const rules = context.bot.triggers.escalation;
    const state: Escalating = { tools: [] };
    if (rules.length === 0 || context.chat.kind === 'dm') return state;

    state.tools.push({
      definition: escalateTool(rules),
      run: async (input) => {
        const rule = rules.find(({ topic }) => topic === (input as { topic?: unknown }).topic);
        if (!rule) return { text: 'There is no such topic.', isError: true };
        if (rule.bot && !request.handedOverBy && (await this.canTakeOver(rule.bot, context, request.update)))
          state.handOverTo = rule.bot;
        else {
          const { turnId, text: question, messageId: replyTo } = request.update;
          await this.hooks.onUnanswered({ turnId, question, replyTo, cause: 'escalated', topic: rule.topic });
          state.isPassedOn = true;
          state.mention = mentionOf(rule, context.ownerId);
        }
        return { text: 'It is passed on, and the answer will be posted here. Say so briefly, and promise no time.' };
      },
    });
    return state;
  }

  /** File ids work only for the bot that received them, and in some chats so do message ids. */
  handOver(update: Update, bot: string, { chat }: BotContext): Request {
    const messageId = this.channels.of(chat).sharesMessageIds(chat) ? update.messageId : '';
    const repliedTo = update.repliedTo && { ...update.repliedTo, isOwn: false, photoId: undefined };
    return { update: { ...update, bot, messageId, repliedTo, photoId: undefined }, handedOverBy: update.bot };
  }

  private async canTakeOver(name: string, { chat }: BotContext, { from }: Update): Promise<boolean> {
    const bot = this.bots.find(name);
    if (bot?.triggers.chat !== 'members' || !isAllowedChat(bot, chat)) return false;
    const { status, roles } = await this.botContexts.of({ bot, chatId: chat.id, userId: from.id });
    if (status !== 'active' || (bot.env.ALLOWED_USERS.size > 0 && roles.size === 0)) return false;
    return (await this.channels.of(chat).isMember(bot, chat)) === true;
  }
}
