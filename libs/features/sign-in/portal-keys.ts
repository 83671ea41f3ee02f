import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { field, Settings } from '#config';
import { Db, type PortalKeyKind, type Tx } from '#db';
import { Clock, DAY_MS, HOUR_MS, MINUTE_MS } from '#time';

export const SESSION_MS = 30 * DAY_MS;

const LIFETIMES: Record<PortalKeyKind, number> = {
  link: 12 * HOUR_MS,
  single_use_link: 10 * MINUTE_MS,
  session: SESSION_MS,
};

const digestOf = (key: string) => createHash('sha256').update(key).digest('base64url');

/** Sign-in links, and the sessions that they open. */
@Injectable()
export class PortalKeys {
  private readonly origin: string;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    settings: Settings,
  ) {
    const { FLEET_HOST, PORT } = settings.values;
    const host = FLEET_HOST === '0.0.0.0' || FLEET_HOST.includes(':') ? 'localhost' : FLEET_HOST;
    this.origin = settings.section({ PORTAL_URL: field.httpUrl.default(`http://${host}:${PORT}`) }).PORTAL_URL;
  }

  /** Whether sign-in links work only on the machine that runs the fleet. */
  get isLocal(): boolean {
    return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(this.origin).hostname);
  }

  /** The code is in the URL's fragment, so it appears in no proxy's log. */
  async link(kind: Exclude<PortalKeyKind, 'session'>, tx: Tx = this.db): Promise<string> {
    return `${this.origin}/bots#code=${await this.issue(kind, tx)}`;
  }

  /** Exchanges a valid sign-in code for a new session's key. */
  async redeem(code: string): Promise<string | undefined> {
    const spent = await this.db.portalKey.deleteMany({ where: { ...this.unexpired(code), kind: 'single_use_link' } });
    const isGood =
      spent.count > 0 || (await this.db.portalKey.count({ where: { ...this.unexpired(code), kind: 'link' } })) > 0;
    return isGood ? this.issue('session', this.db) : undefined;
  }

  async isSession(key: string): Promise<boolean> {
    return (await this.db.portalKey.count({ where: { ...this.unexpired(key), kind: 'session' } })) > 0;
  }

  async revoke(key: string): Promise<void> {
    await this.db.portalKey.deleteMany({ where: { digest: digestOf(key) } });
  }

  private unexpired(key: string) {
    return { digest: digestOf(key), expiresAt: { gt: this.clock.date() } };
  }

  private async issue(kind: PortalKeyKind, tx: Tx): Promise<string> {
    const key = randomBytes(24).toString('base64url');
    await tx.portalKey.deleteMany({ where: { expiresAt: { lt: this.clock.date() } } });
    await tx.portalKey.create({
      data: { digest: digestOf(key), kind, expiresAt: this.clock.fromNow(LIFETIMES[kind]) },
    });
    return key;
  }
}
