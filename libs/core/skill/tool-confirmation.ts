import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineKind } from '#approvals';
import { Bots, BotContexts } from '#bots';
import { Update } from '#conversations';
import { Refusal } from '#errors';
import { callerIn } from './caller.js';
import { Invoker } from './invoke.js';
import { replyOf } from './operation.js';
import { Skills } from './skills.js';

/** A write that a model asked for while other people's text was in its prompt. The asker confirms it. */
@Injectable()
export class ToolConfirmation {
  constructor(
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly skills: Skills,
    private readonly invoker: Invoker,
  ) {}

  readonly kind = defineKind({
    name: 'tool',
    host: 'responder',
    payload: z.object({ operation: z.string(), input: z.record(z.string(), z.unknown()), update: Update }),
    // The asker's own request. Any wording that the model added was judged before the card was made.
    source: 'member',
    labels: { approve: 'Do it', reject: 'Cancel' },
    card: ({ operation, input, update }) => {
      const fields = Object.entries(input).map(
        ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
      const what = this.skills.find(operation)?.operation.description ?? operation;
      return { title: `${update.from.name}, shall I do this?`, body: [what, ...fields].join('\n') };
    },
    ownerOnly: true,
    mayDecide: ({ update }, { userId }) => userId === update.from.id,
    apply: async (tx, { operation: name, input, update }) => {
      const operation = this.skills.find(name)?.operation;
      if (!operation) throw new Refusal('That is no longer something I can do.');
      // With the asker's rights as they are now, whoever tapped.
      const context = await this.botContexts.of({
        bot: this.bots.get(update.bot),
        chatId: update.chatId,
        userId: update.from.id,
      });
      const caller = callerIn(context, update, 'tool', tx);
      const reply = replyOf(operation, await this.invoker.invoke(operation, input, caller), caller);
      return typeof reply === 'object' ? reply.text : (reply ?? 'Done.');
    },
  });
}
