import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { answerErrors, jsonBody } from '#http';
import { Ingress } from './ingress.js';
import { WebhookController } from './webhook.controller.js';

@Module({ providers: [Ingress], controllers: [WebhookController] })
class IngressModule {}

export const service: ServiceApp = {
  module: IngressModule,
  http: {
    port: ({ values }) =>
      values.TELEGRAM_WEBHOOK_URL ? { setting: 'WEBHOOK_PORT', value: values.WEBHOOK_PORT } : undefined,
    prepare(app) {
      answerErrors(app);
      app.use(jsonBody('1mb'));
    },
  },
};
