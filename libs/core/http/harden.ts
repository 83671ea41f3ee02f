import type { INestApplication } from '@nestjs/common';
import type { Express } from 'express';
import helmet from 'helmet';
import { Settings } from '#config';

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
  // Only these proxies' X-Forwarded headers are trusted for the client's address and protocol.
  const { TRUSTED_PROXIES } = app.get(Settings).values;
  (app.getHttpAdapter().getInstance() as Express).set('trust proxy', TRUSTED_PROXIES);
  app.use(
    helmet({
      contentSecurityPolicy: { useDefaults: false, directives: { ...SAME_ORIGIN_ONLY, ...directives } },
      // HSTS is left to the HTTPS proxy, and framing is controlled by `frame-ancestors`.
      strictTransportSecurity: false,
      xFrameOptions: false,
    }),
  );
}
