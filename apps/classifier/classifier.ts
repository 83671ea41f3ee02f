import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Bots, isAllowedChat, Limits, type LimitVerdict, type BotContext, BotContexts } from '#bots';
import { Consume, type Delivery, finish, forward, type Outcome } from '#bus';
import { Channels } from '#channel';
import { isStale, requestsOf, traceStep, type TurnOutcome, type Update, UPDATES } from '#conversations';
import { Refusal } from '#errors';
import { BotResting, Models } from '#models';
import { Hooks, Replies, Unanswered } from '#skill';
import { AccessCheck } from './access-check.js';
import { BotChoice } from './bot-choice.js';
import { PreScreen } from './pre-screen.js';
import { type Route, Router } from './router.js';

interface Decision {
  /** Absent when the update goes on to be handled. */
  outcome?: TurnOutcome;
  reason: string;
  /** What the sender is told. */
  notice?: string;
  costUsd?: number;
}

const BLOCKED = "I can't help with that message. If it was an ordinary request, try other words.";

/** Decides whether an update is allowed and whose it is. The checks that cost nothing come first. */
@Controller()
export class Classifier {
  constructor(
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly limits: Limits,
    private readonly models: Models,
    private readonly router: Router,
    private readonly access: AccessCheck,
    private readonly botChoice: BotChoice,
    private readonly preScreen: PreScreen,
    private readonly replies: Replies,
    private readonly unanswered: Unanswered,
    private readonly channels: Channels,
    private readonly hooks: Hooks,
  ) {}

  @Consume(UPDATES)
  async classify(@Payload() arrived: Update, @Ctx() delivery: Delivery): Promise<Outcome> {
    const startedAt = performance.now();
    const bot = this.bots.get(arrived.bot);
    const context = await this.botContexts.of({ bot, chatId: arrived.chatId, userId: arrived.from.id });
    let route = await this.router.route(bot, arrived);
    const isForModel = !route.action || route.hosted?.operation.usesModel;
    const vetted = isForModel ? await this.hooks.vetInput(arrived) : arrived;
    // Replying to a bot names it, so the command is no longer bare.
    const { command, repliedTo } = vetted;
    const update = command && repliedTo?.isOwn ? { ...vetted, command: { name: command.name } } : vetted;

    const { outcome, notice, ...step } = await this.decide(context, update, route, delivery)
      .catch((error: unknown) => {
        const fallback = error instanceof Refusal && this.router.fallbackOf(route);
        if (!fallback) throw error;
        route = fallback;
        return this.decide(context, update, route, delivery);
      })
      .catch(async (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return {
          outcome: 'not_allowed',
          ...(await this.replies.noticeOf(update, error)),
          reason: error.message,
        } as Decision;
      });
    if (outcome === 'too_old') return this.unanswered.tooOld(update, { stage: 'classifier', startedAt });

    const forget = outcome !== undefined && !isAllowedChat(bot, context.chat);
    const trace = traceStep(
      update.turnId,
      { stage: 'classifier', verdict: outcome ?? 'allowed', startedAt, ...step },
      { outcome, forget },
    );

    const heard = {
      ...update,
      anywhere: route.hosted?.operation.access.anywhere || !isAllowedChat(bot, context.chat),
    };
    if (!outcome)
      return forward(
        requestsOf(route.hosted?.skill.host ?? 'responder'),
        { update: heard, action: route.action },
        trace,
      );
    return notice ? forward(requestsOf('responder'), { update: heard, action: { notice } }, trace) : finish(trace);
  }

  private async decide(
    context: BotContext,
    update: Update,
    { hosted, action }: Route,
    { signal, lease }: Delivery,
  ): Promise<Decision> {
    const { bot, roles } = context;
    const operation = hosted?.operation;
    const { chatNotAllowed, refusal } = this.access.admit(context, update, operation);
    if (chatNotAllowed) {
      const notice = (await this.access.shouldHint(update, operation)) ? refusal : undefined;
      return { outcome: 'not_allowed', reason: 'The owner has not sent /allow in this group.', notice };
    }
    if (await this.channels.of(context.chat).isAnsweredWithAlbum(bot, update))
      return { outcome: 'ignored', reason: 'Another item of this album is answered.' };
    const isMine =
      !(await this.botChoice.repliesToAnother(context, update)) &&
      (await this.botChoice.claim(update, refusal !== undefined || !operation, lease.ageMs));
    if (!isMine) return { outcome: 'ignored', reason: 'Another bot answers this command.' };

    if (action && !operation?.usesModel) {
      const verdict = roles.has('owner') ? 'allowed' : await this.take(context, update, 'commands');
      if (verdict !== 'allowed')
        return limited(verdict, 'That is too many commands at once. Wait a minute, then send it again.');
    }
    if (refusal) throw new Refusal(refusal, 'forbidden');
    if (hosted) await this.botChoice.requireOneWriter(context, update, hosted);

    if (action && !operation?.usesModel) return { reason: operation?.name ?? 'nothing to run' };
    return (!operation && whyNotChat(context, update)) || this.decideModelUse(context, update, signal);
  }

  private async decideModelUse(context: BotContext, update: Update, signal: AbortSignal): Promise<Decision> {
    const { bot, roles, status, chat } = context;
    if (isStale(update, bot)) return { outcome: 'too_old', reason: 'It waited too long.' };
    if (status !== 'active') throw new BotResting();

    const verdict = roles.has('editor') || chat.kind === 'dm' ? 'allowed' : await this.take(context, update, 'replies');
    if (verdict !== 'allowed') {
      const { max, minutes } = bot.triggers.limits.replies;
      return limited(
        verdict,
        `I can answer each person ${max} times in ${minutes} minutes. Ask me again in a little while.`,
      );
    }
    this.models.requireSetUp(bot, bot.triggers.tiers.reply);

    const { blocked, ...screening } = await this.preScreen.screen(context, update, signal);
    if (!blocked) return screening;
    const { notice } = await this.replies.noticeOf(update, new Refusal(BLOCKED, 'forbidden'));
    return { ...screening, outcome: 'blocked', notice };
  }

  /** Counts by the time of sending, so that a backlog after downtime is not mistaken for a flood. */
  private take(
    { bot }: BotContext,
    { turnId, chatId, from, sentAt }: Update,
    limit: 'replies' | 'commands',
  ): Promise<LimitVerdict> {
    return this.limits.takeForMember(bot, limit, { chatId, userId: from.id, requestId: turnId, at: new Date(sentAt) });
  }
}

function limited(verdict: LimitVerdict, notice: string): Decision {
  return { outcome: 'rate_limited', reason: notice, notice: verdict === 'first_refusal' ? notice : undefined };
}

/** Why the bot does not chat here. A reason that the member should be told is thrown as a Refusal. */
function whyNotChat({ bot, chat, roles }: BotContext, { via }: Update): Decision | undefined {
  const { chat: audience, triggers } = bot.triggers;
  const trigger = via === 'dm' ? 'dms' : via === 'reply' ? 'replies' : 'mentions';
  if (!triggers[trigger]) return { outcome: 'ignored', reason: `triggers.${trigger} is off.` };
  if (audience === 'nobody') return { outcome: 'ignored', reason: 'This bot takes commands only.' };
  if (audience === 'owner' && !roles.has('owner')) throw new Refusal('I only talk with the owner.', 'forbidden');
  if (chat.kind === 'dm' && !roles.has('user'))
    throw new Refusal('I chat in our group, not in private. /help lists what works here.', 'forbidden');
  return undefined;
}
