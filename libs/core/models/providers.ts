import { type BotConfig, type Finding, findingsFor, type Settings, type Tier, TIERS } from '#config';
import { ModelUnavailable } from './errors.js';
import { readStatedPrices, type StatedPrices } from './prices.js';
import type { Model, Provider, ProviderClass } from './provider.js';

const MODEL_SETTINGS = { fast: 'MODEL_FAST', voice: 'MODEL_VOICE', deep: 'MODEL_DEEP' } as const;

/** Finds the model behind a bot's tier, and the provider behind a model's name. */
export class Providers {
  /** It supplies the default models, and takes every name that no other provider claims. */
  readonly first: Provider;
  private readonly statedPrices: StatedPrices;

  constructor(
    private readonly settings: Settings,
    readonly all: Provider[],
  ) {
    if (!all[0]) throw new Error('The catalog lists no provider.');
    this.first = all[0];
    this.statedPrices = readStatedPrices(settings.values.MODEL_PRICES);
  }

  /** For commands that run without the fleet's modules. */
  static from(settings: Settings, classes: ProviderClass[]): Providers {
    return new Providers(
      settings,
      classes.map((Class) => new Class(settings)),
    );
  }

  /** The name of the model for a tier: the bot's own if one is given, or else the fleet's. */
  nameFor(tier: Tier, bot?: BotConfig): string {
    const setting = MODEL_SETTINGS[tier];
    return bot?.env[setting] ?? this.settings.values[setting] ?? this.first.defaultModels[tier];
  }

  /** Every model that these bots use. */
  namesFor(bots: BotConfig[]): string[] {
    return [...new Set(bots.flatMap((bot) => TIERS.map((tier) => this.nameFor(tier, bot))))];
  }

  of(model: string): Provider {
    return this.all.find((provider) => provider.claims(model)) ?? this.first;
  }

  /** Refuses, naming the setting, if the model's provider is not set up. */
  requireSetUp(model: string): Provider {
    const provider = this.of(model);
    const setting = provider.missingSetting(model);
    if (!setting) return provider;
    throw new ModelUnavailable(
      `I can't do that yet: the owner needs to set ${setting}. Commands still work: see /help.`,
    );
  }

  /** Refuses a model without a price, since no cap could hold for it. */
  model(name: string): Model {
    const model = this.of(name).model(name, this.statedPrices);
    if (model) return model;
    throw new ModelUnavailable(
      `The model ${name} has no price. The owner needs to set MODEL_PRICES=${name}=<input>/<output>, in dollars per million tokens.`,
    );
  }

  /** The settings that the owner must fill in before all of these bots' models can be called. */
  missingSettings(bots: BotConfig[]): string[] {
    return [...new Set(this.namesFor(bots).flatMap((name) => this.of(name).missingSetting(name) ?? []))];
  }

  /** A finding for each of these bots' models that has no price. */
  unpriced(bots: BotConfig[]): Finding[] {
    return this.namesFor(bots)
      .filter((name) => !this.of(name).model(name, this.statedPrices))
      .map((name) =>
        findingsFor(name, 'price').fail(
          'It has no price, so every call to it is refused.',
          `Set MODEL_PRICES=${name}=<input>/<output> in ${this.settings.envPath}, in dollars per million tokens.`,
        ),
      );
  }

  /** Asks each provider that is set up about these bots' models. A refused key is reported once. */
  async lookUp(bots: BotConfig[]): Promise<Finding[]> {
    const names = this.namesFor(bots).filter((name) => !this.of(name).missingSetting(name));
    const findings = await Promise.all(names.map((name) => this.of(name).lookUp(name)));
    return [...new Map(findings.map((finding) => [finding.subject, finding])).values()];
  }

  /** All that `fleet doctor` says about these bots' models. */
  async diagnose(bots: BotConfig[]): Promise<Finding[]> {
    const fix = `Run "fleet init", or set it in ${this.settings.envPath}.`;
    const missing = this.missingSettings(bots).map((setting) =>
      findingsFor(setting, 'key').warn('It is not set, so only commands work.', fix),
    );
    return [...this.unpriced(bots), ...missing, ...(await this.lookUp(bots))];
  }
}
