import { Module } from '@nestjs/common';
import { type ServiceApp, Settings } from '#config';
import { KnowledgeSettings } from '#features/knowledge';
import { answerErrors, harden, serveApi } from '#http';
import { hostsCommands, Skills } from '#skill';
import { GatewayAuth, limitRequests } from './auth.js';
import { formFiles } from './form-files.js';
import { Mcp } from './mcp.js';
import { QuickAuth } from './quick-auth.js';

const BODY_LIMIT = '64kb';

@Module({
  providers: [GatewayAuth, Mcp, QuickAuth],
  controllers: [hostsCommands('bonfire-gateway')],
})
class GatewayModule {}

export const service: ServiceApp = {
  module: GatewayModule,
  http: {
    port: ({ values }) => ({ setting: 'GATEWAY_PORT', value: values.GATEWAY_PORT }),
    prepare(app) {
      const { QUICK_AUTH_URL, GATEWAY_REQUESTS_PER_MINUTE } = app.get(KnowledgeSettings).values;
      const auth = app.get(GatewayAuth);
      // Any Farcaster client may frame the form. That is safe because the form uses no cookies.
      harden(app, { 'connect-src': ["'self'", new URL(QUICK_AUTH_URL).origin], 'frame-ancestors': ['*'] });
      answerErrors(app);
      app.use(formFiles(app.get(Settings).home, QUICK_AUTH_URL), limitRequests(GATEWAY_REQUESTS_PER_MINUTE));
      app.use('/mcp', app.get(Mcp).router(BODY_LIMIT));
      serveApi(app, {
        title: 'zao-fleet knowledge API',
        surface: 'public',
        prefix: '',
        operations: app.get(Skills).all.map(({ operation }) => operation),
        bodyLimit: BODY_LIMIT,
        authenticate: (request, operation) => auth.admit(request, operation),
      });
    },
  },
};
