import { Injectable } from '@nestjs/common';
import { Bots, BotContexts } from '#bots';
import type { Outcome } from '#bus';
import type { Request } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { TurnCosts } from '#models';
import { callerIn } from './caller.js';
import { Invoker } from './invoke.js';
import { replyOf } from './operation.js';
import { Replies } from './replies.js';
import { Skills, usageOf } from './skills.js';

/** Runs a request that needs no persona: a command, a tap, a reply to a card, or a notice to pass on. */
@Injectable()
export class CommandRunner {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly skills: Skills,
    private readonly invoker: Invoker,
    private readonly replies: Replies,
    private readonly costs: TurnCosts,
  ) {}

  async run({ update, action }: Request): Promise<Outcome> {
    const step = { stage: 'command', startedAt: performance.now() };
    if (!action) throw new Error('Only the responder chats.');
    if ('notice' in action) return this.replies.send(update, action.notice, { ...step, verdict: 'notice' });

    const operation = this.skills.find(action.operation)?.operation;
    if (!operation) throw new Error(`No operation is called ${action.operation}.`);
    const context = await this.botContexts.of({
      bot: this.bots.get(update.bot),
      chatId: update.chatId,
      userId: update.from.id,
    });
    const caller = callerIn(context, update, update.tap ? 'tap' : 'command', this.db);
    const render = (result: unknown) => replyOf(operation, result, caller);

    try {
      const input = 'input' in action ? action.input : operation.command?.parse?.(action.args.trim(), update);
      const reply = await this.invoker.invokeOnce(update.turnId, operation, input, caller, render);
      const costUsd = operation.usesModel ? await this.costs.untraced(update.turnId) : 0;
      const { name, source } = operation;
      return this.replies.send(update, reply, { ...step, verdict: 'ran', reason: name, costUsd }, { source });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const needsUsage = error.code === 'invalid' && 'args' in action && operation.command?.usage;
      return this.replies.refuse(
        update,
        needsUsage ? new Refusal(`${error.message}\nUsage: ${usageOf(operation)}`) : error,
        step,
      );
    }
  }
}
