import type Anthropic from '@anthropic-ai/sdk';
import { Injectable } from '@nestjs/common';
import { type Finding, findingsFor, Settings } from '#config';
import type { KeySetup, Model, Provider, StatedPrices } from '#models';
import type { Usage } from '#prompts';
import { readAnswer } from './answer.js';
import { createClient } from './client.js';
import { readFailure } from './failures.js';
import { lookUpModel } from './look-up.js';
import { type Exchange, relay } from './relay.js';
import { buildRequest, thinks } from './request.js';
import { ANTHROPIC_SETTINGS, type AnthropicSettings } from './settings.js';
import { specOf } from './specs.js';
import { promptCeiling, worstUsage } from './worst-case.js';

const KEY = 'ANTHROPIC_API_KEY';

/** A call that may take longer is streamed: Node's fetch drops a connection that is silent for five minutes. */
const LONGEST_UNSTREAMED_MS = 120_000;

/** Claude, through Anthropic's Messages API. */
@Injectable()
export class AnthropicProvider implements Provider {
  readonly defaultModels = { fast: 'claude-haiku-5-5', voice: 'claude-sonnet-5-6', deep: 'claude-opus-5-6' };
  readonly key: KeySetup = {
    setting: KEY,
    label: 'Anthropic API key',
    pattern: /(?<=^(?:ANTHROPIC_API_KEY=)?["']?)(?!\d+:)[\w.:+/-]{8,}(?=["']?$)/,
    fix: 'Copy the whole key from https://platform.claude.com.',
    envComments: '# Only for an Anthropic key that spans workspaces:\n# ANTHROPIC_WORKSPACE_ID=\n',
    check: (key, model) => this.checkKey(key, model),
  };
  private readonly values: AnthropicSettings;
  private connected?: Anthropic;

  constructor(private readonly settings: Settings) {
    this.values = settings.section(ANTHROPIC_SETTINGS);
  }

  claims(model: string): boolean {
    return model.startsWith('claude-');
  }

  missingSetting(): string | undefined {
    return this.values[KEY] ? undefined : KEY;
  }

  model(name: string, statedPrices: StatedPrices): Model | undefined {
    const spec = specOf(name, statedPrices);
    if (!spec) return undefined;
    return {
      price: spec,
      canSearchWeb: true,
      thinks: (request) => thinks(spec, request),
      promptCeiling: (request, limits) => {
        const pageTokens = request.web && 'pageTokens' in request.web ? request.web.pageTokens : 0;
        return promptCeiling(buildRequest(name, spec, request, limits), pageTokens);
      },
      worstUsage: (promptTokens, limits) => worstUsage(spec, promptTokens, limits),
      send: async (request, limits, { timeoutMs: timeout, signal }) => {
        const body = buildRequest(name, spec, request, limits);
        const { messages } = this.client;
        return readAnswer(
          await (timeout > LONGEST_UNSTREAMED_MS
            ? messages.stream(body, { timeout, signal }).finalMessage()
            : messages.create(body, { timeout, signal })),
        );
      },
      readFailure: (cause) => readFailure(cause, name),
    };
  }

  lookUp(model: string): Promise<Finding> {
    return lookUpModel(this.values, this.settings.envPath, model);
  }

  /** Sends another program's request with the fleet's key. The caller does the metering. */
  relay(exchange: Exchange): Promise<Usage> {
    return relay(this.client, exchange);
  }

  /** Made on first use, because without a key the SDK would look for credentials of its own. */
  private get client(): Anthropic {
    return (this.connected ??= createClient(this.values));
  }

  /** Only a refused key fails. Any other problem is a warning, so that the key is still saved. */
  private async checkKey(key: string, model: string): Promise<Finding> {
    const finding = await lookUpModel({ ...this.values, [KEY]: key }, this.settings.envPath, model);
    if (finding.status === 'ok') return findingsFor(KEY, 'key').ok('Anthropic accepts it.');
    return { ...finding, status: finding.check === 'key' ? 'fail' : 'warn' };
  }
}
