import type Anthropic from '@anthropic-ai/sdk';
import { Injectable } from '@nestjs/common';
import { Personas, type Standing, TelegramClients } from '#bots';
import { clip, Settings, type Tier } from '#config';
import { asData, imageBlock, personaPrompt } from '#models';
import { type Caller, Skills } from '#skill';
import { Turns, type Update } from '#turns';

/** Keeps a conversation of long messages from eating a member's share of the day. */
const PAST_TEXT_LIMIT = 1500;

export interface Prompt {
  tier: Tier;
  system: Anthropic.TextBlockParam[];
  messages: Anthropic.MessageParam[];
  /** It holds words of someone other than the asker. */
  quotesOthers: boolean;
  evidence: string[];
}

const said = (name: string, text: string) => asData(`message from ${name}`, text || '(no text)');

@Injectable()
export class Prompts {
  constructor(
    private readonly settings: Settings,
    private readonly personas: Personas,
    private readonly turns: Turns,
    private readonly skills: Skills,
    private readonly telegram: TelegramClients,
  ) {}

  async build({ bot, personaVersion }: Standing, update: Update, caller: Caller): Promise<Prompt> {
    const { from, repliedTo, chatId, topic } = update;
    const photoId = update.photoId ?? repliedTo?.photoId;
    const [persona, history, photo, ...offered] = await Promise.all([
      this.personas.text(bot.name, personaVersion),
      this.turns.history({ bot: bot.name, chatId, topic, limit: bot.triggers.limits.history_turns }),
      photoId ? this.telegram.download(bot, photoId) : undefined,
      ...this.skills.of(bot).flatMap((skill) => skill.context?.(caller) ?? []),
    ]);
    const contexts = offered.filter((context) => context !== undefined);
    const texts = (volatile: boolean) =>
      contexts.filter((context) => Boolean(context.volatile) === volatile).map(({ text }) => text);

    const question = [
      repliedTo &&
        asData(
          `the message being replied to, from ${repliedTo.isOwn ? 'you' : repliedTo.from.name}`,
          repliedTo.text || '(no text)',
        ),
      photoId && !photo && '(A photo came with this, but could not be fetched.)',
      said(from.name, update.text),
    ]
      .filter(Boolean)
      .join('\n');
    const past = history.flatMap((turn): Anthropic.MessageParam[] => [
      { role: 'user', content: said(turn.userName, clip(turn.text, PAST_TEXT_LIMIT)) },
      { role: 'assistant', content: clip(turn.reply, PAST_TEXT_LIMIT) },
    ]);

    // One of the bot's own posts that is no reply of this conversation may quote anyone.
    const quotesPost =
      repliedTo && repliedTo.from.id !== from.id && !history.some(({ reply }) => reply === repliedTo.text);
    return {
      tier: contexts.find(({ tier }) => tier)?.tier ?? bot.triggers.tiers.reply,
      system: personaPrompt(persona, this.settings.zone, { stable: texts(false), volatile: texts(true) }),
      messages: [
        ...past,
        { role: 'user', content: photo ? [imageBlock(photo), { type: 'text', text: question }] : question },
      ],
      quotesOthers:
        Boolean(quotesPost || photo || update.forwarded) ||
        history.some(({ userId }) => userId !== from.id) ||
        contexts.some((context) => context.quotesOthers),
      evidence: contexts.flatMap(({ text, evidence }) => (evidence === true ? text : evidence || [])),
    };
  }
}
