// `npm run demo`: the real fleet between the stand-ins, with a morning's worth of example conversations.
import { signInLink } from '../browser.js';
import { TestFleet } from '../fleet.js';
import { scriptModel } from './scripted-model.js';
import { addExtras, addPastSpend, DEMO_BOTS, playStory } from './story.js';

const NOTICE = 'Demo: the model is scripted, Telegram is a stand-in and the data is made up.';

const fleet = new TestFleet();
let closing: Promise<void> | undefined;
const close = () => (closing ??= fleet.close());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => void close().finally(() => process.exit()));

try {
  console.log('Starting a fleet with example data…');
  const port = process.env['PORT'];
  await fleet.prepare({ bots: DEMO_BOTS, embedded: true, env: { PORTAL_NOTICE: NOTICE, ...(port && { PORT: port }) } });
  scriptModel(fleet.model);
  const running = await fleet.up();
  await addPastSpend(fleet);
  const { crew } = await playStory(fleet);
  await addExtras(fleet, crew);
  console.log(`${NOTICE}\nPortal: ${signInLink(fleet)}\nReady: Ctrl+C stops the demo and removes its data.`);

  await running.exited;
  if (!closing) console.error(running.stderr);
} finally {
  await close();
}
