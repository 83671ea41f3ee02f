import type { z } from 'zod';
import type { Finding, Settings, Tier } from '#config';
import type { ModelAnswer, ModelMessage, TextBlock, ToolDefinition, Usage } from '#prompts';
import type { Failure } from './failures.js';
import type { Price, StatedPrices } from './prices.js';

/** What a model is asked. */
export interface ModelRequest {
  system: string | TextBlock[];
  messages: ModelMessage[];
  tools?: ToolDefinition[];
  /** With `none`, the model sees the tools but may not call them. */
  toolChoice?: 'none';
  /** How hard to think. Without it, the model thinks as little as it can. */
  effort?: 'low' | 'medium' | 'high';
  /** Lets the model search the web so many times, or read earlier results in `messages` of at most this size. */
  web?: { searches: number } | { pageTokens: number };
  /** The answer's text must be JSON of this shape, and nothing else. */
  schema?: z.ZodType;
}

/** How much one call may use. Near a cap, this is less than the caller asked for. */
export interface Limits {
  maxTokens: number;
  searches: number;
}

/** One model of one provider. */
export interface Model {
  readonly price: Price;
  readonly canSearchWeb: boolean;
  /** Whether it thinks before answering this request. Thinking counts toward `maxTokens`. */
  thinks(request: ModelRequest): boolean;
  /** A number of tokens that the prompt cannot exceed. */
  promptCeiling(request: ModelRequest, limits: Limits): number;
  /** The most expensive usage that a call can have. The spending caps are only as sound as this bound. */
  worstUsage(promptTokens: number, limits: Limits): Usage;
  /**
   * Makes exactly one request, since a retry could be billed again. If the service reports no usage, the answer
   * carries the worst. `signal` aborts when `timeoutMs` has passed.
   */
  send(request: ModelRequest, limits: Limits, wait: { timeoutMs: number; signal: AbortSignal }): Promise<ModelAnswer>;
  /** Classifies what `send` threw. */
  readFailure(cause: unknown): Failure;
}

/** How `fleet init` asks for a provider's key. */
export interface KeySetup {
  setting: string;
  label: string;
  /** Finds the key in what was pasted, which may have quotes or the setting's name around it. */
  pattern: RegExp;
  /** What to do if the pattern finds nothing. */
  fix: string;
  /** Commented lines about the provider's other settings, for a new `.env`. */
  envComments: string;
  /** Tries the key on one of the provider's models, at no cost. */
  check(key: string, model: string): Promise<Finding>;
}

/** A model service. Each lives in libs/providers, reads its own settings, and is listed in the catalog. */
export interface Provider {
  /** Used where no MODEL_* setting names a model, if this is the catalog's first provider. */
  readonly defaultModels: Record<Tier, string>;
  readonly key: KeySetup;
  /** Whether a model name, such as `vendor/id`, is this provider's. Unclaimed names go to the catalog's first. */
  claims(model: string): boolean;
  /** The setting that the owner must fill in before this model can be called, if any. */
  missingSetting(model: string): string | undefined;
  /** Undefined if neither the provider nor the owner has a price for it. */
  model(name: string, statedPrices: StatedPrices): Model | undefined;
  /** Asks the service whether a model is available, at no cost. */
  lookUp(model: string): Promise<Finding>;
}

export type ProviderClass = new (settings: Settings) => Provider;
