import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '#config';
import { Core } from '../apps/cli/core.js';

/** The shipped bots and skills, with no servers behind them: for what is generated from their declarations. */
export async function withDeclarations<Result>(read: (core: Core) => Result): Promise<Result> {
  const settings = new Settings({ FLEET_HOME: join(tmpdir(), `fleet-no-home-${process.pid}`) });
  const core = await Core.assemble(settings, { databaseUrl: '', redisUrl: '' });
  try {
    return read(core);
  } finally {
    await core.close();
  }
}
