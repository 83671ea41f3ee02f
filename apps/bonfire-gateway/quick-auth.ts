import { Injectable } from '@nestjs/common';
import type { JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { Outage } from '#errors';
import { KnowledgeSettings } from '#features/knowledge';
import { HttpRefusal } from '#http';

const Claims = z.object({ sub: z.int32().min(1) });

/** Verifies Farcaster's Quick Auth tokens. */
@Injectable()
export class QuickAuth {
  private readonly issuer: string;
  /** Taken only from the settings. If the Host header counted, any mini app could replay its users' tokens here. */
  private readonly audience: string[];
  private keys?: JWTVerifyGetKey;

  constructor({ values: { QUICK_AUTH_URL, QUICK_AUTH_DOMAINS, GATEWAY_URL } }: KnowledgeSettings) {
    this.issuer = QUICK_AUTH_URL;
    this.audience = [...QUICK_AUTH_DOMAINS, ...(GATEWAY_URL ? [new URL(GATEWAY_URL).host] : [])];
  }

  async fidOf(token: string): Promise<number> {
    const { issuer, audience } = this;
    if (audience.length === 0)
      throw new HttpRefusal('unauthorized', 'Signing in with Farcaster is off until the owner sets GATEWAY_URL.');
    const { createRemoteJWKSet, errors, jwtVerify } = await import('jose');
    const keys = (this.keys ??= createRemoteJWKSet(new URL(`${issuer}/.well-known/jwks.json`)));
    const keyFor: JWTVerifyGetKey = async (...signed) => {
      try {
        return await keys(...signed);
      } catch (error) {
        if (error instanceof errors.JWKSNoMatchingKey) throw error;
        throw new Outage("Farcaster's keys cannot be fetched. Try again shortly.");
      }
    };

    try {
      const { payload } = await jwtVerify(token, keyFor, {
        issuer,
        audience,
        algorithms: ['RS256'],
        requiredClaims: ['exp'],
      });
      return Claims.parse(payload).sub;
    } catch (error) {
      if (error instanceof Outage) throw error;
      throw new HttpRefusal('unauthorized', `That is no current Quick Auth token for ${audience.join(' or ')}.`);
    }
  }
}
