import { BotConfig, Settings } from '#config';
import { AnthropicProvider } from '#providers/anthropic';
import { costOf } from './prices.js';
import { Providers } from './providers.js';

/** Has only the prices that the owner states. */
class LocalProvider {
  claims = (model) => model.startsWith('local/');
  missingSetting = () => undefined;
  model = (name, stated) => stated.has(name) && { price: stated.get(name) };
  lookUp = async (model) => ({ subject: model, status: 'ok' });
}

function arrange(env) {
  const settings = new Settings({ FLEET_HOME: '/nonexistent', ...env });
  return {
    providers: Providers.from(settings, [AnthropicProvider, LocalProvider]),
    bot: new BotConfig('zoe', settings),
  };
}

test('a name goes to the provider that claims it, and any other name to the first', () => {
  const { providers, bot } = arrange({ MODEL_FAST: 'local/small', MODEL_DEEP: 'house-model' });
  expect(providers.namesFor([bot]).map((name) => [name, providers.of(name).constructor])).toEqual([
    ['local/small', LocalProvider],
    ['claude-sonnet-5-6', AnthropicProvider],
    ['house-model', AnthropicProvider],
  ]);
});

test("a provider's key is asked for only if one of its models is in use", async () => {
  const env = { MODEL_FAST: 'local/small', MODEL_VOICE: 'local/small', MODEL_PRICES: 'local/small=0/0' };
  const findings = async ({ providers, bot }) =>
    (await providers.diagnose([bot])).map(({ subject, status }) => `${subject} ${status}`);
  expect(await findings(arrange(env))).toEqual(['ANTHROPIC_API_KEY warn', 'local/small ok']);
  expect(await findings(arrange({ ...env, MODEL_DEEP: 'local/small' }))).toEqual(['local/small ok']);
});

test("a stated price keeps its provider's surcharges, and gains no other's", () => {
  const { providers } = arrange({ MODEL_PRICES: 'house-model=4/8,local/small=4/8' });
  const usage = { inputTokens: 0, cacheWriteTokens: 100, cacheReadTokens: 100, outputTokens: 10 };
  const costs = ['house-model', 'house-model-20270101', 'local/small'].map((name) =>
    costOf(providers.model(name).price, usage),
  );
  expect(costs).toEqual([620, 620, 520]);
  expect(() => providers.model('local/large')).toThrow('MODEL_PRICES=local/large');
});
