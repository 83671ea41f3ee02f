import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { forbiddenPhraseIn, personaFacts } from '#bots';
import { type BotConfig, Settings, TIERS } from '#config';
import { asData, type Call, MalformedVerdict, Models, personaPrompt, Providers } from '#models';
import { renderContent } from '#posts';
import { redactSecrets } from '#secrets';
import { Judge } from '#skill';

export const Attempt = z.object({
  reply: z.string(),
  score: z.number().nullable().describe('From 0 to 10. Null if the judge gave none'),
  passes: z.boolean(),
  reason: z.string().optional(),
});

type Prompt = Pick<Call, 'tier' | 'system' | 'messages'>;

/** Sends a sample message to a saved or draft persona, and scores the reply. Nothing is posted. */
@Injectable()
export class PersonaTrials {
  constructor(
    private readonly settings: Settings,
    private readonly models: Models,
    private readonly providers: Providers,
    private readonly judge: Judge,
  ) {}

  async attempt(bot: BotConfig, persona: string, sample: string): Promise<z.infer<typeof Attempt>> {
    const prompt: Prompt = {
      tier: bot.triggers.tiers.reply,
      system: personaPrompt(persona, this.settings.zone),
      messages: [{ role: 'user', content: asData('message from a member', sample) }],
    };
    const { text } = await this.models.complete({ ...prompt, ...this.spenderFor(bot, prompt) });
    const reply = redactSecrets(text);
    if (!reply) return { reply, score: null, passes: false, reason: 'The model wrote nothing.' };

    const shown = renderContent({ text: reply, markdown: true }).text;
    // The judge is not given the forbidden phrases, so that a reply which uses one is still scored.
    const phrase = forbiddenPhraseIn(reply, persona);
    const grounds = { persona: personaFacts(persona), question: { role: 'member', text: sample } } as const;
    const spender = this.spenderFor(bot, [grounds, text]);
    try {
      const { fault, reason, verdict } = await this.judge.rule({ content: { text, markdown: true }, grounds }, spender);
      const isMoreThanTone = fault && (fault !== 'tone' || verdict?.unsupported.length);
      const why = isMoreThanTone ? `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.` : verdict?.reason;
      const score = verdict?.score ?? null;
      if (phrase) return { reply: shown, score, passes: false, reason: `It uses the forbidden phrase "${phrase}".` };
      return { reply: shown, score, passes: !fault, reason: why };
    } catch (error) {
      if (error instanceof MalformedVerdict) return { reply: shown, score: null, passes: false };
      throw error;
    }
  }

  /** The key is a hash of the prompt, so the unchanged side of a comparison is paid for only once. */
  private spenderFor(bot: BotConfig, prompt: unknown): Omit<Call, keyof Prompt> {
    const models = TIERS.map((tier) => this.providers.nameFor(tier, bot));
    const digest = createHash('sha256')
      .update(JSON.stringify([bot.name, models, prompt]))
      .digest('base64url');
    // Trials work while the bot's breaker is open, because that is when its persona needs fixing.
    return { bot, purpose: 'persona trial', key: `trial/${digest}`, pool: 'work', evenIfResting: true };
  }
}
