import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { Request } from 'express';
import { People } from '#bots';
import { Db } from '#db';
import { PortalKeys } from '#features/sign-in';
import { bearerToken, HttpRefusal, Throttle } from '#http';
import { isSameSecret } from '#secrets';
import { type Caller, ownerCaller } from '#skill';

export const COOKIE = 'fleet_session';

/** Sent in a response body, which only pages from this origin can read. */
export const csrfTokenOf = (session: string): string =>
  createHmac('sha256', session).update('csrf').digest('base64url');

/** Authenticates a request by the admin token or by a portal session. */
@Injectable()
export class AdminAuth {
  readonly throttle = new Throttle();
  private token?: string;

  constructor(
    private readonly db: Db,
    private readonly people: People,
    private readonly keys: PortalKeys,
  ) {}

  async admit(request: Request): Promise<Caller> {
    const bearer = bearerToken(request);
    if (bearer === undefined) {
      const session = await this.session(request);
      if (request.method !== 'GET' && !isSameSecret(request.get('x-csrf-token') ?? '', csrfTokenOf(session))) {
        throw new HttpRefusal('forbidden', 'The CSRF token is missing or wrong. Reload the page.');
      }
    } else {
      const isToken = async () => isSameSecret(bearer, (this.token ??= await this.people.adminToken()));
      await this.throttle.attempt(request, 'That is not the admin token.', isToken);
    }
    return ownerCaller('admin', this.db);
  }

  async session(request: Request): Promise<string> {
    const key = parseCookie(request.get('cookie') ?? '')[COOKIE];
    if (key && (await this.keys.isSession(key))) return key;
    throw new HttpRefusal(
      'unauthorized',
      'Send "Authorization: Bearer <ADMIN_TOKEN>", or sign in with a link from /portal.',
    );
  }
}
