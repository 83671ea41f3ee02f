import { People } from '#bots';
import { withCore } from './core.js';

export async function printToken(): Promise<void> {
  console.log(await withCore((core) => core.get(People).adminToken()));
}
