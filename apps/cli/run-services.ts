import type { INestApplicationContext } from '@nestjs/common';
import { Bus, Jobs, Presence } from '#bus';
import type { Service, Settings } from '#config';
import type { Servers } from '#servers';
import { Core } from './core.js';
import { keepHealthFile } from './health-file.js';
import { startService } from './services.js';
import { welcome } from './welcome.js';

export async function runServices(
  names: readonly Service[],
  settings: Settings,
  servers: Servers,
  until: Promise<unknown>,
): Promise<void> {
  const core = await Core.open(settings, servers);
  const apps: INestApplicationContext[] = [];
  const stopping = new AbortController();
  try {
    core.get(Bus).start();
    for (const name of names) {
      apps.push(await startService(name, core));
      await core.get(Presence).announce(name);
    }
    await core.get(Jobs).start(names);
    void keepHealthFile(core, stopping.signal);
    await welcome(core, names);
    await until;
  } finally {
    stopping.abort();
    await Promise.allSettled([...apps.map((app) => app.close()), core.get(Jobs).stop(), core.get(Presence).withdraw()]);
    await core.get(Bus).stop();
    await core.close();
  }
}
