import type { Request } from 'express';
import pLimit, { type LimitFunction } from 'p-limit';
import { MINUTE_MS, pause } from '#time';
import { HttpRefusal } from './errors.js';

const FREE_FAILURES = 10;
const SLOW_ATTEMPT_MS = 100;
const LONGEST_LINE = 20;

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.get('authorization') ?? '')?.[1];
}

/**
 * Slows down the guessing of credentials. After ten failures in a minute, an address's attempts are delayed and handled
 * one at a time. They are not blocked, so the right credential still works from behind the same proxy as a guesser.
 */
export class Throttle {
  private readonly suspects = new Map<string, { failures: number; line: LimitFunction }>();

  /** Returns the result of `check`. If that is undefined or false, the request is refused with `advice`. */
  async attempt<Proof>(
    request: Request,
    advice: string,
    check: () => Promise<Proof | undefined | false>,
  ): Promise<Proof> {
    const address = request.ip ?? '';
    const tooMany = () => new HttpRefusal('limited', 'Too many failed attempts. Wait a minute.');
    const suspect = this.suspects.get(address);
    const isSlowed = suspect !== undefined && suspect.failures >= FREE_FAILURES;
    if (isSlowed && suspect.line.pendingCount >= LONGEST_LINE) throw tooMany();

    const proof = await (isSlowed ? suspect.line(() => pause(SLOW_ATTEMPT_MS).then(check)) : check());
    if (proof !== undefined && proof !== false) return proof;
    this.countFailure(address);
    throw isSlowed ? tooMany() : new HttpRefusal('unauthorized', advice);
  }

  private countFailure(address: string): void {
    const { failures, line } = this.suspects.get(address) ?? { failures: 0, line: pLimit(1) };
    this.suspects.set(address, { failures: failures + 1, line });
    if (failures === 0) setTimeout(() => this.suspects.delete(address), MINUTE_MS).unref();
  }
}
