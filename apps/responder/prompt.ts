import { Injectable } from '@nestjs/common';
import { Personas, type BotContext } from '#bots';
import { type Channel, Channels } from '#channel';
import { type BotConfig, Settings, type Tier } from '#config';
import { Turns, type Update } from '#conversations';
import { asData, imageBlock, personaPrompt } from '#models';
import type { Evidence, Said } from '#posts';
import type { ModelMessage, TextBlock } from '#prompts';
import { type Caller, Skills } from '#skill';
import { clip } from '#text';
import { conversationOf, evidenceInContexts, PAST_TEXT_LIMIT } from './evidence.js';

export interface Prompt {
  tier: Tier;
  persona: string;
  system: TextBlock[];
  messages: ModelMessage[];
  /** It holds words of someone other than the asker. */
  quotesOthers: boolean;
  evidence: Evidence[];
  conversation: Said[];
}

type Words = Pick<Update, 'text' | 'forwarded' | 'unopened'> & { withheld?: string };

function said(about: string, name: string, { text, forwarded, unopened, withheld }: Words): string {
  if (withheld) return `(You are not shown ${about} because ${withheld}.)`;
  const words = asData(`${about} ${forwarded ? 'forwarded by' : 'from'} ${name}`, text || '(no text)');
  return unopened
    ? `(This came with a ${unopened}, which you cannot open. You read only text and photos.)\n${words}`
    : words;
}

@Injectable()
export class Prompts {
  constructor(
    private readonly settings: Settings,
    private readonly personas: Personas,
    private readonly turns: Turns,
    private readonly skills: Skills,
    private readonly channels: Channels,
  ) {}

  async build({ bot, chat, personaVersion }: BotContext, update: Update, caller: Caller): Promise<Prompt> {
    const { from, repliedTo, chatId, topic } = update;
    const [persona, history, fetched, ...offered] = await Promise.all([
      this.personas.text(bot.name, personaVersion),
      this.turns.history({ bot: bot.name, chatId, topic, limit: bot.triggers.limits.history_turns }),
      this.fetchPhotos(this.channels.of(chat), bot, update),
      ...this.skills.of(bot).flatMap((skill) => skill.context?.(caller) ?? []),
    ]);
    const photos = fetched.filter((photo) => photo !== undefined);
    const contexts = offered.filter((context) => context !== undefined);
    const texts = (volatile: boolean) =>
      contexts.filter((context) => Boolean(context.volatile) === volatile).map(({ text }) => text);

    const question = [
      repliedTo && said('the message being replied to,', repliedTo.isOwn ? 'you' : repliedTo.from.name, repliedTo),
      photos.length < fetched.length && '(A photo came with this, but could not be fetched.)',
      said('message', from.name, update),
    ]
      .filter(Boolean)
      .join('\n');
    const past = history.flatMap((turn): ModelMessage[] => [
      { role: 'user', content: said('message', turn.userName, { ...turn, text: clip(turn.text, PAST_TEXT_LIMIT) }) },
      { role: 'assistant', content: clip(turn.reply, PAST_TEXT_LIMIT) },
    ]);

    // The quoted message may hold anybody's words, unless it is the asker's own or a reply from this conversation.
    const quotesPost =
      repliedTo && repliedTo.from.id !== from.id && !history.some(({ reply }) => reply === repliedTo.text);
    return {
      tier: contexts.find(({ tier }) => tier)?.tier ?? bot.triggers.tiers.reply,
      persona,
      system: personaPrompt(persona, this.settings.zone, { stable: texts(false), volatile: texts(true) }),
      messages: [
        ...past,
        {
          role: 'user',
          content: photos.length > 0 ? [...photos.map(imageBlock), { type: 'text', text: question }] : question,
        },
      ],
      quotesOthers:
        Boolean(quotesPost || photos.length > 0 || update.forwarded || repliedTo?.forwarded) ||
        history.some((turn) => turn.forwarded || turn.replyQuotesOthers || turn.userId !== from.id) ||
        contexts.some((context) => context.quotesOthers),
      evidence: evidenceInContexts(contexts),
      conversation: conversationOf(history, update),
    };
  }

  /** The message's own photos or, without any, those of the message replied to. */
  private async fetchPhotos(channel: Channel, bot: BotConfig, update: Update): Promise<(Buffer | undefined)[]> {
    const own = await channel.photosOf(bot, update);
    const ids = own.length > 0 ? own : await channel.photosOf(bot, update.repliedTo ?? {});
    return Promise.all(ids.map((id) => channel.download(bot, id)));
  }
}
