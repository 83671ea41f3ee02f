import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '#config';
import { type Core, withoutServers } from '../apps/cli/core.js';

/** The shipped bots and skills, with no servers behind them: for what is generated from their declarations. */
export function withDeclarations<Result>(read: (core: Core) => Result): Promise<Result> {
  const settings = new Settings({ FLEET_HOME: join(tmpdir(), `fleet-no-home-${process.pid}`) });
  return withoutServers(settings, read);
}
