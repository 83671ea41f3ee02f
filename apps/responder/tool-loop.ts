import { Injectable } from '@nestjs/common';
import { asData, type Call, Models, shownText } from '#models';
import type { StopReason, TextBlock, ToolResultBlock } from '#prompts';
import type { Prompt } from './prompt.js';
import type { Tool, ToolResult } from './tools.js';

/** More calls than this in one answer are turned down. */
const CALLS_PER_ROUND = 8;

const LAST_ROUND: TextBlock = {
  type: 'text',
  text: 'You can call no more tools. Answer now from what you have, and say what you could not do.',
};

export interface Answer {
  /** Empty if the model refused, ran out of room, or never stopped calling tools. */
  text: string;
  stopReason: StopReason | null;
  costUsd: number;
  /** Each tool that was called, with what it answered. */
  results: (ToolResult & { tool: string; input: unknown })[];
}

/** Asks the model, runs the tools that it calls, and asks again, for a bounded number of rounds. */
@Injectable()
export class ToolLoop {
  constructor(private readonly models: Models) {}

  async answer(
    call: Omit<Call, 'system' | 'messages'>,
    prompt: Prompt,
    tools: Tool[],
    isOver: () => boolean,
  ): Promise<Answer> {
    const rounds = call.bot.triggers.limits.tool_rounds;
    const messages = [...prompt.messages];
    const answer: Answer = { text: '', stopReason: null, costUsd: 0, results: [] };
    let saidEarlier = '';

    for (let round = 0; round <= rounds && !isOver(); round++) {
      const key = `${call.key}/${round}`;
      const completion = await this.models.complete({
        ...call,
        key,
        system: prompt.system,
        messages,
        tools: tools.map(({ definition }) => definition),
        toolChoice: round === rounds ? 'none' : undefined,
      });
      const { stopReason, costUsd } = completion;
      answer.costUsd += costUsd;
      answer.stopReason = stopReason;
      // A model that answered alongside a tool call may add nothing afterwards, so the earlier text is used.
      if (stopReason === 'done') return { ...answer, text: completion.text || saidEarlier };
      if (stopReason !== 'tool_calls') return { ...answer, text: shownText(completion) };
      if (round === rounds) break;
      saidEarlier = completion.text || saidEarlier;

      // This round's results do not count: the model had not seen them when it made these calls.
      const needsTap = prompt.quotesOthers || answer.results.some(({ isEvidence }) => isEvidence);
      const content: ToolResultBlock[] = [];
      for (const [index, use] of completion.content.filter((block) => block.type === 'tool_call').entries()) {
        const tool = index < CALLS_PER_ROUND ? tools.find(({ definition }) => definition.name === use.name) : undefined;
        const result = (await tool?.run(use.input, { key: `${key}/${index}`, needsTap })) ?? {
          text: 'That tool is not available.',
          isError: true,
        };
        answer.results.push({ ...result, tool: use.name, input: use.input });
        const shown = result.isEvidence ? asData('result', result.text) : result.text;
        content.push({ type: 'tool_result', callId: use.id, text: shown, isError: result.isError });
      }
      const notice = round === rounds - 1 ? [LAST_ROUND] : [];
      messages.push(
        { role: 'assistant', content: completion.content },
        { role: 'user', content: [...content, ...notice] },
      );
    }
    return answer;
  }
}
