import { shared } from './global-setup.js';

export default async function stopTestPostgres(): Promise<void> {
  await shared.stopTestPostgres?.();
}
