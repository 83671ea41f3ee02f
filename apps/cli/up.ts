import { setFlagsFromString } from 'node:v8';
import { type Service, SERVICES, Settings } from '#config';
import { ConfigError } from '#errors';
import { attachServers, ownServers, STOP_SIGNALS } from '#servers';

function parseServices(names: string[]): readonly Service[] {
  const unknown = names.find((name) => !SERVICES.some((service) => service === name));
  if (unknown)
    throw new ConfigError(`There is no service called ${unknown}. The services are: ${SERVICES.join(', ')}.`);
  return SERVICES.filter((service) => names.length === 0 || names.includes(service));
}

/** Runs until a signal, then stops in the reverse order of starting. */
export async function up(names: string[]): Promise<void> {
  // V8 lets a heap grow fourfold between collections. This trades a twentieth more CPU for a third less memory.
  setFlagsFromString('--heap-growing-percent=40');
  const services = parseServices(names);
  const settings = new Settings();
  const signalled = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });

  // The services' code loads while the servers start.
  const starting = names.length === 0 ? ownServers(settings) : attachServers(settings);
  const [servers, { runServices }] = await Promise.all([starting, import('./run-services.js')]);
  try {
    await runServices(services, settings, servers, signalled);
  } finally {
    await servers.stop();
  }
}
