import type { INestApplication } from '@nestjs/common';
import type { Express } from 'express';
import helmet from 'helmet';

type Directives = Record<string, string[]>;

const SAME_ORIGIN_ONLY: Directives = {
  'default-src': ["'self'"],
  'img-src': ["'self'", 'data:'],
  'object-src': ["'none'"],
  'base-uri': ["'none'"],
  'form-action': ["'self'"],
  'frame-ancestors': ["'none'"],
};

/** Sets the security headers: nothing inline, and nothing from another origin unless `directives` says so. */
export function harden(app: INestApplication, directives: Directives = {}): void {
  // A proxy on this machine may say who the client is. Nobody else may.
  (app.getHttpAdapter().getInstance() as Express).set('trust proxy', 'loopback');
  app.use(
    helmet({
      contentSecurityPolicy: { useDefaults: false, directives: { ...SAME_ORIGIN_ONLY, ...directives } },
      // These two belong to the HTTPS proxy and to `frame-ancestors`.
      strictTransportSecurity: false,
      xFrameOptions: false,
    }),
  );
}
