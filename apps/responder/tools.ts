import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals } from '#approvals';
import { Refusal } from '#errors';
import type { Spender } from '#models';
import type { Evidence } from '#posts';
import type { ToolDefinition } from '#prompts';
import { redactSecrets } from '#secrets';
import { type Caller, chatOf, Invoker, type Operation, refusalFor, replyOf, Skills, ToolConfirmation } from '#skill';
import { clip } from '#text';
import { Clock, HOUR_MS } from '#time';
import { CardCheck } from './card-check.js';
import { originOf } from './evidence.js';

const RESULT_LIMIT = 6000;

export interface ToolResult {
  text: string;
  isError?: boolean;
  /** The text is the operation's result, not a notice such as an error. A reply may state it as fact. */
  isEvidence?: boolean;
  /** The text is stored text, which anyone may have written. False for a write, which only echoes the asker. */
  quotesOthers?: boolean;
  /** What the judge is shown in place of the text, such as the part of it that is known to be true. */
  evidence?: string;
  /** Who wrote that. */
  origin?: Pick<Evidence, 'source' | 'slots'>;
}

export interface Tool {
  definition: ToolDefinition;
  /** `key` is the same when the turn is delivered again. */
  run(input: unknown, call: { key: string; needsTap: boolean }): Promise<ToolResult>;
}

const fit = (text: string) => clip(redactSecrets(text), RESULT_LIMIT);

const definitions = new WeakMap<Operation, ToolDefinition>();

function definitionOf(operation: Operation): ToolDefinition {
  let definition = definitions.get(operation);
  if (!definition) {
    const { $schema: _, ...schema } = z.toJSONSchema(operation.input, {
      io: 'input',
      // zod states the safe range of every integer, which only costs tokens.
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      },
    });
    definition = {
      name: operation.name.replaceAll('.', '_'),
      description: operation.description,
      inputSchema: { ...schema, type: 'object' },
    };
    definitions.set(operation, definition);
  }
  return definition;
}

/** The operations that a persona may call for this asker, in this chat. */
@Injectable()
export class Tools {
  constructor(
    private readonly skills: Skills,
    private readonly invoker: Invoker,
    private readonly approvals: Approvals,
    private readonly confirmation: ToolConfirmation,
    private readonly cardCheck: CardCheck,
    private readonly clock: Clock,
  ) {}

  for(caller: Caller, spender: Spender, persona: string): Tool[] {
    return this.skills
      .operationsOf(chatOf(caller).bot)
      .filter(({ operation }) => operation.tool && !refusalFor(operation, caller))
      .map(({ operation }) => ({
        definition: definitionOf(operation),
        run: (input, { key, needsTap }) =>
          (operation.writes && needsTap
            ? this.askFirst(operation, input, caller, { ...spender, key }, persona)
            : this.call(key, operation, input, caller)
          ).catch((error: unknown) => {
            if (error instanceof Refusal) return { text: error.message, isError: true };
            throw error;
          }),
      }));
  }

  private async call(key: string, operation: Operation, input: unknown, caller: Caller): Promise<ToolResult> {
    const { text, evidence, origin } = await this.invoker.invokeOnce(key, operation, input, caller, (result) => {
      const reply = replyOf(operation, result, caller);
      return {
        text: typeof reply === 'object' ? reply.text : (reply ?? JSON.stringify(result ?? 'Done.')),
        evidence: operation.evidence?.(result),
        origin: originOf(operation, reply),
      };
    });
    return {
      text: fit(text),
      isEvidence: true,
      quotesOthers: !operation.writes,
      evidence: evidence && fit(evidence),
      origin,
    };
  }

  private async askFirst(
    operation: Operation,
    input: unknown,
    caller: Caller,
    spender: Spender,
    persona: string,
  ): Promise<ToolResult> {
    const { bot, chatId, topic, update } = chatOf(caller);
    this.invoker.admit(operation, input, caller);
    await this.cardCheck.admit(input, update.text, persona, spender);
    const payload = { operation: operation.name, input: input as Record<string, unknown>, update };
    const request = {
      bot: bot.name,
      key: spender.key,
      origin: { chatId, topic },
      cards: 'origin',
      expiresAt: this.clock.fromNow(HOUR_MS),
    } as const;
    await this.approvals.request(caller.db, this.confirmation.kind, payload, request);
    return {
      text: 'Not done yet. The asker gets a card to confirm it, so ask them to tap it.',
      evidence: `Not done yet. A card asks for a tap to confirm: ${JSON.stringify(input)}`,
    };
  }
}
