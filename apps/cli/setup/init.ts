import { channelSetups, PROVIDERS } from '#catalog';
import type { SecretQuestion } from '#channel';
import { findingsFor, readEnvFile, readTextFile, Settings, withSettings, writePrivateFile } from '#config';
import { type Provider, Providers } from '#models';
import { rememberSecret } from '#secrets';
import { formatFinding } from './report.js';
import { SecretPrompt } from './secret-prompt.js';

const FLEET_TEMPLATE = `# The fleet's settings. The real environment wins over this file.
# FLEET_TIMEZONE=America/New_York
# MONTHLY_BUDGET_USD=300
# DAILY_BUDGET_USD=3
`;

function keyQuestion(settings: Settings, providers: Providers, provider: Provider): SecretQuestion {
  const { setting, label, pattern, fix } = provider.key;
  const fast = providers.nameFor('fast');
  const model = providers.of(fast) === provider ? fast : provider.defaultModels.fast;
  return {
    label,
    path: settings.envPath,
    key: setting,
    shape: pattern,
    misshapen: findingsFor(setting, 'key').fail('That is no API key.', fix),
    check: async (secret) => [await provider.key.check(secret, model)],
  };
}

/** Saves an answer as soon as it has passed. False if one was refused and could not be asked for again. */
async function askAndSave(prompt: SecretPrompt, question: SecretQuestion): Promise<boolean> {
  const { label, path, key, shape, misshapen } = question;
  // In a pipe the next line belongs to the next question, so only a terminal gets another try.
  do {
    const answer = await prompt.ask(`${label} (Enter ${readEnvFile(path)[key] ? 'keeps the saved one' : 'skips'}): `);
    if (!answer) return true;
    const secret = shape.exec(answer)?.[0];
    rememberSecret(secret);
    const findings = secret ? await question.check(secret) : [misshapen];
    console.log(findings.map(formatFinding).join('\n'));
    if (secret && findings.every(({ status }) => status !== 'fail')) {
      writePrivateFile(path, withSettings(readTextFile(path) ?? '', { [key]: secret }));
      return true;
    }
  } while (prompt.isTerminal);
  return false;
}

export async function init(): Promise<void> {
  const settings = new Settings();
  const providers = Providers.from(settings, PROVIDERS);
  const template = FLEET_TEMPLATE + providers.all.map(({ key }) => key.envComments).join('');
  if (readTextFile(settings.envPath) === undefined) writePrivateFile(settings.envPath, template);
  console.log(`Setting up ${settings.home}. What you paste is checked, saved, and never shown.`);
  const setups = await channelSetups();
  console.log(`${setups.map(({ hint }) => hint).join('\n')}\n`);

  const prompt = new SecretPrompt();
  try {
    for (const question of [
      ...providers.all.map((provider) => keyQuestion(settings, providers, provider)),
      ...setups.flatMap((setup) => setup.questions(settings)),
    ]) {
      if (!(await askAndSave(prompt, question))) process.exitCode = 1;
    }
  } finally {
    prompt.close();
  }
  console.log(
    process.exitCode
      ? '\nWhat failed was not saved. Run "fleet init" again for it.'
      : '\nNext, run "fleet up", or restart it if it is running. "fleet doctor" checks everything.',
  );
}
