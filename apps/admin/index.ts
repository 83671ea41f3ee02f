import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { answerErrors, harden, jsonBody, serveApi } from '#http';
import { Skills } from '#skill';
import { describeAdminApi } from './api-description.js';
import { AdminAuth } from './auth.js';
import { HealthController } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { portalFiles } from './portal-files.js';
import { SessionController } from './session.controller.js';

@Module({ providers: [AdminAuth], controllers: [HealthController, MetricsController, SessionController] })
class AdminModule {}

export const service: ServiceApp = {
  module: AdminModule,
  http: {
    port: ({ values }) => ({ setting: 'PORT', value: values.PORT }),
    prepare(app) {
      const auth = app.get(AdminAuth);
      harden(app);
      answerErrors(app);
      app.use(portalFiles());
      app.use('/api/session', jsonBody('1kb'));
      serveApi(app, {
        ...describeAdminApi(app.get(Skills)),
        bodyLimit: '1mb',
        authenticate: (request) => auth.admit(request),
      });
    },
  },
};
