import { Injectable } from '@nestjs/common';
import { Refusal } from '#errors';
import type { Spender } from '#models';
import type { Evidence } from '#posts';
import type { ToolDefinition } from '#prompts';
import { redactSecrets } from '#secrets';
import {
  type Caller,
  type Change,
  chatOf,
  Invoker,
  type Operation,
  refusalFor,
  replyOf,
  Skills,
  ToolConfirmation,
  toolDefinition,
} from '#skill';
import { clip } from '#text';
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

/** One answer's tools. */
export interface Toolbox {
  tools: Tool[];
  /** Posts one card for all the writes that wait for a tap. False if there are none. */
  showCard(): Promise<boolean>;
}

const fit = (text: string) => clip(redactSecrets(text), RESULT_LIMIT);

/** The operations that a persona may call for this asker, in this chat. */
@Injectable()
export class Tools {
  constructor(
    private readonly skills: Skills,
    private readonly invoker: Invoker,
    private readonly confirmation: ToolConfirmation,
    private readonly cardCheck: CardCheck,
  ) {}

  for(caller: Caller, spender: Spender, persona: string): Toolbox {
    const card: Change[] = [];
    const tools: Tool[] = this.skills
      .operationsOf(chatOf(caller).bot)
      .filter(({ operation }) => operation.tool && !refusalFor(operation, caller))
      .map(({ operation }) => ({
        definition: toolDefinition(operation),
        run: (input, { key, needsTap }) =>
          (operation.writes && needsTap
            ? this.askFirst(operation, input, caller, { ...spender, key }, persona, card)
            : this.call(key, operation, input, caller)
          ).catch((error: unknown) => {
            if (error instanceof Refusal) return { text: error.message, isError: true };
            throw error;
          }),
      }));
    const showCard = async () => {
      if (card.length > 0) await this.confirmation.show(`${spender.key}/card`, card, caller);
      return card.length > 0;
    };
    return { tools, showCard };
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
    card: Change[],
  ): Promise<ToolResult> {
    const change = await this.confirmation.prepare(operation, input, caller, card);
    await this.cardCheck.admit(input, chatOf(caller).update.text, persona, spender);
    // A model may repeat a call that it was told is not done.
    if (!card.some(({ text }) => text === change.text)) card.push(change);
    const text = fit(`Not done yet. The asker must first tap a card, which shows:\n${change.text}`);
    return { text, isEvidence: true, quotesOthers: true };
  }
}
