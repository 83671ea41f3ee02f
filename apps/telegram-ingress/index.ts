import { Module } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { ServiceApp } from '#config';
import { Ingress } from './ingress.js';
import { Poller } from './poller.js';
import { WebhookController } from './webhook.controller.js';

export { diagnoseUpdates, pollerReport, probeForRival } from './diagnosis.js';

@Module({ providers: [Ingress, Poller], controllers: [WebhookController] })
class IngressModule {}

export const service: ServiceApp = {
  module: IngressModule,
  http: {
    port: ({ values }) =>
      values.TELEGRAM_WEBHOOK_URL ? { setting: 'WEBHOOK_PORT', value: values.WEBHOOK_PORT } : undefined,
    prepare: (app) => void (app as NestExpressApplication).useBodyParser('json', { limit: '1mb' }),
  },
};
