import { Bots, People } from '#bots';
import { Log, type Service, SERVICES, Settings } from '#config';
import { PortalKeys } from '#features/sign-in';
import { Providers } from '#models';
import { redactSecrets } from '#secrets';
import type { Core } from './core.js';

/** What the operator needs to know, and to do next. */
export async function welcome(core: Core, services: readonly Service[]): Promise<void> {
  const settings = core.get(Settings);
  const bots = core.get(Bots);
  const providers = core.get(Providers);
  const online = bots.all.filter((bot) => bots.isConnected(bot)).map(({ name }) => name);
  const { claimCode } = await core.get(People).fleet();

  const problems = [
    ...[...bots.problems].map(([name, problem]) => `${name} is not running. ${problem}`),
    ...[settings, ...bots.all].flatMap((source) => source.warnings()),
    ...providers.unpriced(bots.all).map(({ subject, message, fix }) => `${subject}: ${message} ${fix}`),
  ].map(redactSecrets);
  const lines = [
    ...problems,
    online.length > 0
      ? `On Telegram: ${online.join(', ')}.`
      : 'No bot has a Telegram token yet. Run "fleet init" to add one.',
    ...providers
      .missingSettings(bots.all)
      .map((name) => `${name} is not set in ${settings.envPath}, so only commands work.`),
    // Whoever runs it by "npm start" has no such command on their PATH.
    process.env['npm_lifecycle_event'] === 'start' &&
      'In this folder, run "fleet init" as "npm run fleet -- init", and so on.',
    claimCode && `The fleet has no owner yet. Send this to any of its bots in a private chat: /claim ${claimCode}`,
    services.includes('admin') && `Portal: ${await core.get(PortalKeys).link('link')}`,
    `Ready: ${services.length === SERVICES.length ? 'all services' : services.join(', ')}.`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
  if (services.includes('responder')) void warnOfModels(core);
}

async function warnOfModels(core: Core): Promise<void> {
  for (const { status, subject, message, fix } of await core.get(Providers).lookUp(core.get(Bots).all)) {
    if (status !== 'ok') core.get(Log).warn(`${subject}: ${message}`, { fix });
  }
}
