import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Bots, type BotContext, BotContexts } from '#bots';
import { Consume, type Delivery, forward, type Outcome } from '#bus';
import { Channels } from '#channel';
import { isStale, type Request, requestsOf, traceStep } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { asData } from '#models';
import type { ModelMessage, StopReason } from '#prompts';
import { callerIn, CommandRunner, Replies, Unanswered } from '#skill';
import { Escalations } from './escalation.js';
import { evidenceInResults, evidenceInSetting } from './evidence.js';
import { type Prompt, Prompts } from './prompt.js';
import { type Answer, ToolLoop } from './tool-loop.js';
import { Tools } from './tools.js';

const REQUESTS = requestsOf('responder');

@Controller()
export class Responder {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly channels: Channels,
    private readonly commands: CommandRunner,
    private readonly prompts: Prompts,
    private readonly tools: Tools,
    private readonly loop: ToolLoop,
    private readonly escalations: Escalations,
    private readonly replies: Replies,
    private readonly unanswered: Unanswered,
  ) {}

  @Consume(REQUESTS)
  async respond(@Payload() request: Request, @Ctx() { signal }: Delivery): Promise<Outcome> {
    if (request.action) return this.commands.run(request);

    const { update } = request;
    const step = { stage: 'responder', startedAt: performance.now() };
    const bot = this.bots.get(update.bot);
    if (isStale(update, bot)) return this.unanswered.tooOld(update, step);

    const context = await this.botContexts.of({ bot, chatId: update.chatId, userId: update.from.id });
    const stopTyping = this.channels.of(context.chat).startTyping(context.bot, context.chat, update.topic);
    try {
      return await this.chat(request, context, step, signal);
    } catch (error) {
      if (error instanceof Refusal) return await this.replies.refuse(update, error, step);
      throw error;
    } finally {
      stopTyping();
    }
  }

  private async chat(
    request: Request,
    context: BotContext,
    stage: { stage: string; startedAt: number },
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { update } = request;
    const { turnId, from } = update;
    const { bot, roles } = context;
    const caller = callerIn(context, update, 'tool', this.db);
    const prompt = await this.prompts.build(context, update, caller);
    const escalating = this.escalations.begin(context, request);

    const { tier } = prompt;
    const memberId = roles.has('owner') ? undefined : from.id;
    const call = { bot, tier, purpose: 'reply', key: `${turnId}/${bot.name}/reply`, turnId, memberId, signal };
    const toolbox = this.tools.for(caller, call, prompt.scene.persona);
    const tools = [...toolbox.tools, ...escalating.tools];
    const answer = await this.loop.answer(call, prompt, tools, () => escalating.handOverTo !== undefined);
    const hasCard = await toolbox.showCard();
    const step = { ...stage, costUsd: answer.costUsd };

    const { handOverTo, isPassedOn, mention } = escalating;
    if (handOverTo) {
      const trace = traceStep(
        turnId,
        { ...step, verdict: 'handed over', reason: `to ${handOverTo}` },
        { bot: handOverTo },
      );
      return forward(REQUESTS, this.escalations.handOver(update, handOverTo, context), trace);
    }
    if (!answer.text && isPassedOn)
      return this.replies.send(
        update,
        { text: 'I have passed that on.', mention, source: 'code' },
        { ...step, verdict: 'escalated' },
      );
    if (!answer.text && hasCard && answer.stopReason === 'done')
      return this.replies.send(update, 'Check the card, and tap it to confirm.', { ...step, verdict: 'card shown' });
    if (!answer.text) {
      const reason = `The model gave no text; it stopped with ${answer.stopReason}.`;
      const notice = whyNoAnswer(answer);
      return this.replies.send(update, notice, { ...step, verdict: 'no answer', reason }, { outcome: 'silenced' });
    }

    const generation = {
      tier,
      system: prompt.system,
      messages: withResults(prompt, answer),
      question: update.text,
      conversation: prompt.conversation,
      evidence: [...prompt.evidence, ...evidenceInSetting(prompt.scene, answer.text), ...evidenceInResults(answer)],
      askerId: from.id,
      teaches: !update.forwarded,
    };
    const reason =
      answer.results.length > 0 ? `tools: ${answer.results.map(({ tool }) => tool).join(', ')}` : undefined;
    return this.replies.send(
      update,
      { text: answer.text, markdown: true, mention, source: 'code', generation, remember: true },
      { ...step, verdict: 'drafted', reason },
      { replyQuotesOthers: prompt.quotesOthers || answer.results.some(({ quotesOthers }) => quotesOthers) },
    );
  }
}

/** What the member is told in place of an answer. */
function whyNoAnswer({ stopReason, results }: Answer): string {
  const reasons: Partial<Record<StopReason, string>> = {
    refusal: "I can't help with that one.",
    token_limit: 'I ran out of room while thinking about that. Try a smaller question.',
    context_full: 'That is more than I can read at once. Try a shorter message.',
    tool_calls: 'I ran out of steps before I had an answer. Try asking for one thing at a time.',
  };
  const reason = (stopReason && reasons[stopReason]) ?? 'I came up with no answer to that. Try other words.';
  const mayHaveActed = results.some(({ isError, quotesOthers }) => !isError && !quotesOthers);
  return mayHaveActed ? `${reason} Part of it may be done already, so check before you ask again.` : reason;
}

/** The prompt for a regeneration, which has no tools: what they answered is given as text. */
function withResults({ messages }: Prompt, { results }: Answer): ModelMessage[] {
  if (results.length === 0) return messages;
  return [
    ...messages,
    {
      role: 'user',
      content: results.map(({ tool, text }) => asData(`what your ${tool} tool answered`, text)).join('\n'),
    },
  ];
}
