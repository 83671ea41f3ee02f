// `npm run bench [name…]` runs the `<name>.bench.ts` files in this folder, each of which default-exports its measurement.
import { readdirSync } from 'node:fs';
import startTestPostgres from '../global-setup.js';
import stopTestPostgres from '../global-teardown.js';
import { type Figure, report } from './figures.js';

const SUFFIX = '.bench.js';
const all = readdirSync(new URL('.', import.meta.url)).flatMap((file) =>
  file.endsWith(SUFFIX) ? [file.slice(0, -SUFFIX.length)] : [],
);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all;

await startTestPostgres({ durable: true });
try {
  for (const name of wanted) {
    if (!all.includes(name)) throw new Error(`There is no benchmark called ${name}. Choose from: ${all.join(', ')}.`);
    const { default: measure } = (await import(`./${name}${SUFFIX}`)) as { default: () => Promise<Figure[]> };
    console.log(report(name, await measure()));
  }
} finally {
  await stopTestPostgres();
}
