import { Injectable } from '@nestjs/common';
import type { Request, RequestHandler } from 'express';
import { rateLimit } from 'express-rate-limit';
import { Credentials } from '#features/knowledge';
import { bearerToken, HttpRefusal } from '#http';
import type { Caller, Operation } from '#skill';
import { MINUTE_MS } from '#time';
import { QuickAuth } from './quick-auth.js';

/** These operations need no sign-in, because approved knowledge is public. */
const OPEN = new Set(['knowledge.list', 'knowledge.get_project']);

export function limitRequests(limit: number): RequestHandler {
  return rateLimit({
    windowMs: MINUTE_MS,
    limit,
    standardHeaders: true,
    legacyHeaders: false,
    validate: false,
    handler: (_request, _response, next) =>
      next(new HttpRefusal('limited', `The limit is ${limit} requests a minute.`)),
  });
}

/** Identifies the caller: a Farcaster user by their Quick Auth token, or a member's agent by its own token. */
@Injectable()
export class GatewayAuth {
  constructor(
    private readonly credentials: Credentials,
    private readonly quickAuth: QuickAuth,
  ) {}

  async admit(request: Request, { name }: Operation): Promise<Caller> {
    return OPEN.has(name) ? this.credentials.stranger : this.identify(request);
  }

  async identify(request: Request): Promise<Caller> {
    const token = bearerToken(request);
    if (token?.includes('.')) return this.credentials.callerWithFid(await this.quickAuth.fidOf(token));
    const caller = token && (await this.credentials.callerWithToken(token));
    if (caller) return caller;
    const how = 'Send "Authorization: Bearer <token>", with a Quick Auth token or one from /bonfire token.';
    throw new HttpRefusal('unauthorized', token ? `That token is unknown or revoked. ${how}` : how);
  }
}
