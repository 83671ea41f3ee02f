import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { forbiddenPhraseIn } from '#bots';
import { type BotConfig, Settings, TIERS } from '#config';
import { asData, type Call, MalformedVerdict, Models, personaPrompt, Providers } from '#models';
import { renderContent } from '#posts';
import { findSecret, redactSecrets } from '#secrets';
import { Hooks } from '#skill';

export const Attempt = z.object({
  reply: z.string(),
  score: z.number().nullable().describe('From 0 to 10. Null if the tone check gave none'),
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
    private readonly hooks: Hooks,
  ) {}

  async attempt(bot: BotConfig, persona: string, sample: string): Promise<z.infer<typeof Attempt>> {
    const { text } = await this.models.complete(
      this.callFor(bot, {
        tier: bot.triggers.tiers.reply,
        system: personaPrompt(persona, this.settings.zone),
        messages: [{ role: 'user', content: asData('message from a member', sample) }],
      }),
    );
    const reply = redactSecrets(text);
    if (!reply) return { reply, score: null, passes: false, reason: 'The model wrote nothing.' };

    const tone = await this.score(bot, persona, sample, reply);
    const phrase = forbiddenPhraseIn(reply, persona);
    const fault = (findSecret(text) && 'It holds a secret.') ?? (phrase && `It uses the forbidden phrase "${phrase}".`);
    const passes = !fault && tone !== undefined && tone.score >= bot.triggers.thresholds.tone;
    const shown = renderContent({ text: reply, markdown: true }).text;
    return { reply: shown, score: tone?.score ?? null, passes, reason: fault ?? tone?.reason };
  }

  private async score(bot: BotConfig, persona: string, sample: string, reply: string) {
    try {
      const { toneCheck } = this.hooks;
      const call = this.callFor(bot, { tier: 'fast', ...toneCheck.prompt(persona, sample, reply) });
      return (await this.models.judge(toneCheck.verdict, call)).verdict;
    } catch (error) {
      if (error instanceof MalformedVerdict) return undefined;
      throw error;
    }
  }

  /** The key is a hash of the prompt, so the unchanged side of a comparison is paid for only once. */
  private callFor(bot: BotConfig, prompt: Prompt): Call {
    const models = TIERS.map((tier) => this.providers.nameFor(tier, bot));
    const digest = createHash('sha256')
      .update(JSON.stringify([bot.name, models, prompt]))
      .digest('base64url');
    // Trials work while the bot's breaker is open, because that is when its persona needs fixing.
    return { ...prompt, bot, purpose: 'persona trial', key: `trial/${digest}`, pool: 'work', evenIfResting: true };
  }
}
