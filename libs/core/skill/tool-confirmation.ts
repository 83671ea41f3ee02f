import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, defineKind } from '#approvals';
import { Bots, BotContexts } from '#bots';
import { Update } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { Clock, HOUR_MS } from '#time';
import { type Caller, callerIn, chatOf } from './caller.js';
import { Invoker } from './invoke.js';
import { type Operation, replyOf } from './operation.js';
import { Skills } from './skills.js';

const OUTDATED = 'Something that this card shows has changed since, so I did none of it. Ask me again.';

const Call = z.object({ operation: z.string(), input: z.record(z.string(), z.unknown()) });

/** One write on a card. `isPreviewed` says that `text` is the operation's own preview, which must still hold at the tap. */
const Change = Call.extend({ text: z.string(), isPreviewed: z.boolean() });
export type Change = z.infer<typeof Change>;

const Card = z.union([
  z.object({ changes: z.array(Change), update: Update }),
  // As release 0.1.0 stored it.
  Call.extend({ update: Update }).transform(({ update, ...call }) => ({
    changes: [{ ...call, text: '', isPreviewed: false }],
    update,
  })),
]);

/** Thrown to roll a trial run back. */
class Tried extends Error {
  constructor(readonly change: Change) {
    super('A trial run is over.');
  }
}

function describeCall({ description }: Operation, input: unknown): string {
  const fields = Object.entries(Object(input) as object).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [description, ...fields].join('\n');
}

/** The writes that a model asked for while other people's text was in its prompt. The asker confirms them together. */
@Injectable()
export class ToolConfirmation {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly skills: Skills,
    private readonly invoker: Invoker,
    private readonly approvals: Approvals,
    private readonly clock: Clock,
  ) {}

  readonly kind = defineKind({
    name: 'tool',
    host: 'responder',
    payload: Card,
    // The asker's own request. Any wording that the model added was judged before the card was made.
    source: 'member',
    labels: { approve: 'Do it', reject: 'Cancel' },
    card: ({ changes, update }) => ({
      title: `${update.from.name}, shall I do this?`,
      body: changes.map(({ text }) => text).join('\n\n'),
    }),
    ownerOnly: true,
    mayDecide: ({ update }, { userId }) => userId === update.from.id,
    apply: async (tx, { changes, update }) => {
      // With the asker's rights as they are now, whoever tapped.
      const context = await this.botContexts.of({
        bot: this.bots.get(update.bot),
        chatId: update.chatId,
        userId: update.from.id,
      });
      const caller = callerIn(context, update, 'tool', tx);
      const results = [];
      for (const change of changes) results.push(await this.carryOut(change, caller));
      return results.join('\n');
    },
  });

  /**
   * Describes a write for a card, or throws the Refusal that it would meet after the card's `earlier` changes. To find
   * that out, they all run in a transaction that is rolled back.
   */
  async prepare(operation: Operation, input: unknown, caller: Caller, earlier: Change[]): Promise<Change> {
    const admitted = this.invoker.admit(operation, input, caller);
    const call = Call.parse({ operation: operation.name, input: input ?? {} });
    const preview = operation.preview?.bind(operation);
    if (!preview) return { ...call, text: describeCall(operation, admitted), isPreviewed: false };

    try {
      return await this.db.transact(async (db) => {
        const trial = { ...caller, db };
        for (const change of earlier.filter(({ isPreviewed }) => isPreviewed)) await this.carryOut(change, trial);
        const change = { ...call, ...(await preview(admitted, trial)), isPreviewed: true };
        await this.invoker.invoke(operation, change.input, trial);
        throw new Tried(change);
      });
    } catch (error) {
      if (error instanceof Tried) return error.change;
      throw error;
    }
  }

  /** Posts the card in the asker's chat, once for each key. */
  async show(key: string, changes: Change[], caller: Caller): Promise<void> {
    const { bot, chatId, topic, update } = chatOf(caller);
    await this.approvals.request(
      caller.db,
      this.kind,
      { changes, update },
      { bot: bot.name, key, origin: { chatId, topic }, cards: 'origin', expiresAt: this.clock.fromNow(HOUR_MS) },
    );
  }

  private async carryOut({ operation: name, input, text, isPreviewed }: Change, caller: Caller): Promise<string> {
    const operation = this.skills.find(name)?.operation;
    if (!operation) throw new Refusal('That is no longer something I can do.');
    if (isPreviewed) {
      const current = await operation.preview?.(this.invoker.admit(operation, input, caller), caller);
      if (current?.text !== text) throw new Refusal(OUTDATED, 'conflict');
    }
    const reply = replyOf(operation, await this.invoker.invoke(operation, input, caller), caller);
    return typeof reply === 'object' ? reply.text : (reply ?? 'Done.');
  }
}
