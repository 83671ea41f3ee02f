import { Injectable } from '@nestjs/common';
import { Personas } from '#bots';
import { Settings, type Tier } from '#config';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import { asData, Models, personaPrompt, shownText, type Spender } from '#models';
import type { Generation, Said, Source } from '#posts';
import type { ImageBlock, ModelMessage } from '#prompts';
import { type Caller, chatOf } from './caller.js';

export interface Assignment {
  /** The fleet's own instruction. Anybody else's words go in `request`. */
  task: string;
  /** What was asked for, as the judge will see it. */
  request: string;
  /** Facts from records, which the text may state. */
  facts?: string[];
  /** Who wrote the facts, if that was not the owner or an editor. */
  factsFrom?: Source;
  /** The text is a suggestion, so it may propose amounts, dates and times that are not on record. */
  proposal?: boolean;
  image?: ImageBlock;
  tier?: Tier;
}

/** Can be returned as a reply, or split into a post's content and generation. */
export interface Written {
  text: string;
  markdown: true;
  generation: Generation;
}

/** Has a persona write one text, with no tools and no history, and keeps what the guardrail needs to judge it. */
@Injectable()
export class Writer {
  constructor(
    private readonly settings: Settings,
    private readonly personas: Personas,
    private readonly models: Models,
  ) {}

  async write(spender: Spender, assignment: Assignment): Promise<Written> {
    const { task, request, facts = [], factsFrom = 'trusted', proposal, image, tier = 'voice' } = assignment;
    const persona = await this.personas.current(spender.bot.name);
    const system = personaPrompt(persona.text, this.settings.zone, { volatile: [task] });
    const words = [...facts.map((fact) => asData('records', fact)), asData('the request', request)].join('\n');
    const messages: ModelMessage[] = [
      { role: 'user', content: image ? [image, { type: 'text', text: words }] : words },
    ];

    const text = shownText(await this.models.complete({ ...spender, tier, system, messages }));
    if (!text) throw new Refusal('The model wrote nothing for that. Try other words.', 'unavailable');
    // `askerId` makes the guardrail's checks count against the same member's share as the text.
    const { pool, memberId: askerId } = spender;
    const evidence = facts.map((fact) => ({ text: fact, source: factsFrom }));
    return {
      text,
      markdown: true,
      generation: { tier, system, messages, question: request, conversation: [], evidence, proposal, pool, askerId },
    };
  }

  /** Writes for a command. It is paid for from the asker's share, like their chat. */
  async writeFor(caller: Caller, purpose: string, assignment: Assignment): Promise<Written> {
    const { bot, update } = chatOf(caller);
    const { turnId, from } = update;
    const spender = { bot, purpose, key: `${turnId}/${purpose}`, turnId, memberId: payerOf(caller) };
    const written = await this.write(spender, assignment);
    const conversation = whoSaid(assignment.request, update);
    return { ...written, generation: { ...written.generation, conversation, askerId: from.id } };
  }
}

/** A command's request is what the asker typed, the message that they replied to, or the fleet's own wording. */
function whoSaid(request: string, update: Update): Said[] {
  const message = [update, update.repliedTo].find((said) => said?.text.includes(request));
  return message
    ? [{ text: request, userId: message.from.id, name: message.from.name, forwarded: message.forwarded }]
    : [];
}

/** The member whose share of the day pays for what a caller asks for. The owner has no such share. */
export function payerOf(caller: Caller): string | undefined {
  return caller.roles.has('owner') ? undefined : caller.userId;
}
