import { type INestApplicationContext, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Bus, PassErrorsOn, RedisLink, StreamTransport } from '#bus';
import { type Service, type ServiceApp, Settings } from '#config';
import { ConfigError, describeError } from '#errors';
import { Skills } from '#skill';
import type { Core } from './core.js';

const APPS: Record<Service, () => Promise<{ service: ServiceApp }>> = {
  'telegram-ingress': () => import('../telegram-ingress/index.js'),
  classifier: () => import('../classifier/index.js'),
  responder: () => import('../responder/index.js'),
  guardrail: () => import('../guardrail/index.js'),
  'telegram-egress': () => import('../telegram-egress/index.js'),
  'devz-dispatcher': () => import('../devz-dispatcher/index.js'),
  'research-intake': () => import('../research-intake/index.js'),
  'bonfire-gateway': () => import('../bonfire-gateway/index.js'),
  consolidator: () => import('../consolidator/index.js'),
  admin: () => import('../admin/index.js'),
};

const QUIET = { logger: false, abortOnError: false } as const;

@Module({})
class ServiceModule {}

/** Starts one service as a Nest application of its own, on the process's shared core. */
export async function startService(name: Service, core: Core): Promise<INestApplicationContext> {
  const { module, http } = (await APPS[name]()).service;
  const root = {
    module: ServiceModule,
    imports: [core.asModule(), module, ...(await core.get(Skills).workersOf(name))],
  };
  const strategy = new StreamTransport(core.get(Bus), core.get(RedisLink));
  const settings = core.get(Settings);
  const port = http?.port(settings);

  if (!http || !port) {
    const service = await NestFactory.createMicroservice(root, { ...QUIET, strategy });
    await service.useGlobalFilters(new PassErrorsOn()).listen();
    return service;
  }

  const app = await NestFactory.create(root, { ...QUIET, bodyParser: false, forceCloseConnections: true });
  app.connectMicroservice({ strategy }, { deferInitialization: true }).useGlobalFilters(new PassErrorsOn());
  await http.prepare(app);
  await app.listen(port.value, settings.values.FLEET_HOST).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).syscall !== 'listen') throw error;
    throw new ConfigError(
      `${name} cannot listen (${describeError(error)}). Set another ${port.setting} in ${settings.envPath}.`,
    );
  });
  await app.startAllMicroservices();
  return app;
}
