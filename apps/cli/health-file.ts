import { writeFile } from 'node:fs/promises';
import { RedisLink } from '#bus';
import { Log, Settings } from '#config';
import { Db } from '#db';
import { pause } from '#time';
import type { Core } from './core.js';

const TOUCH_MS = 10_000;

/**
 * Touches HEALTH_FILE for as long as this process reaches both servers. A container's health check reads its age,
 * which needs no port and reflects this replica alone.
 */
export async function keepHealthFile(core: Core, stop: AbortSignal): Promise<void> {
  const path = core.get(Settings).values.HEALTH_FILE;
  if (!path) return;
  while (!stop.aborted) {
    await Promise.all([core.get(Db).$queryRaw`SELECT 1`, core.get(RedisLink).shared.ping()])
      .then(() => writeFile(path, `${new Date().toISOString()}\n`))
      .catch((error: unknown) => core.get(Log).warn('HEALTH_FILE not touched', { error }));
    await pause(TOUCH_MS, stop);
  }
}
