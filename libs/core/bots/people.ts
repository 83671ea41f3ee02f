import { randomBytes, randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type BotConfig, Settings } from '#config';
import { Db, type Fleet, type Tx } from '#db';
import { rememberSecret } from '#secrets';
import { Clock } from '#time';

export const GRANTED_ROLES = ['user', 'editor', 'operator', 'steward'] as const;
/** A `user` may chat in a DM, and in groups even when ALLOWED_USERS limits who may. */
export type Role = (typeof GRANTED_ROLES)[number] | 'owner' | 'deputy';

/** The two people whom the owner can play in the portal. No other channel has ids of this form. */
export const PLAYGROUND_OWNER = 'playground:1';
export const PLAYGROUND_MEMBER = 'playground:2';

/** A role for one person. With no bots listed, it holds across the fleet. */
export interface RoleGrant {
  userId: string;
  role: (typeof GRANTED_ROLES)[number];
  bots: string[];
}

/** Stands in place of a person's name on the grants that mirror settings. */
const BY_SETTINGS = '(settings)';

const rowsOf = ({ userId, role, bots }: RoleGrant) =>
  (bots.length > 0 ? bots : ['']).map((bot) => ({ userId, role, bot }));

const CODE_LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 10;

/** A person's roles with one bot, decided by their id and never by a name. */
export function rolesOf(
  bot: BotConfig | undefined,
  userId: string,
  ownerId: string | null,
  granted: string[],
): Set<Role> {
  if (userId === ownerId || userId === PLAYGROUND_OWNER) return new Set([...GRANTED_ROLES, 'owner']);
  const roles = new Set<Role>([...GRANTED_ROLES, 'deputy' as const].filter((role) => granted.includes(role)));
  if (bot?.env.EDITORS.has(userId)) roles.add('editor');
  if (bot?.env.OPERATORS.has(userId)) roles.add('operator');
  if (bot?.env.ALLOWED_USERS.has(userId) || roles.has('editor') || roles.has('operator')) roles.add('user');
  return roles;
}

/** Who owns the fleet, who stands in for them, and who was granted what. */
@Injectable()
export class People {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** Creates the fleet's row. If OWNER_USER_ID is set, it overrides whoever claimed the fleet. */
  async register(): Promise<void> {
    const ownerId = this.settings.values.OWNER_USER_ID;
    const claimCode = Array.from({ length: CODE_LENGTH }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');
    const adminToken = randomBytes(24).toString('base64url');
    await this.db.fleet.createMany({ data: { id: 1, claimCode, adminToken }, skipDuplicates: true });
    if (ownerId) await this.db.fleet.update({ where: { id: 1 }, data: { ownerId, claimCode: null } });
    rememberSecret(await this.adminToken());
  }

  fleet(tx: Tx = this.db): Promise<Fleet> {
    return tx.fleet.findUniqueOrThrow({ where: { id: 1 } });
  }

  async adminToken(): Promise<string> {
    return this.settings.values.ADMIN_TOKEN ?? (await this.fleet()).adminToken;
  }

  /** Whoever stands in for the owner right now. */
  async deputy(tx: Tx = this.db): Promise<string | undefined> {
    const { deputyId, awayUntil } = await this.fleet(tx);
    return deputyId && awayUntil && awayUntil > this.clock.date() ? deputyId : undefined;
  }

  async roles(bot: BotConfig | undefined, userId: string, tx: Tx = this.db): Promise<Set<Role>> {
    const grants = await tx.grant.findMany({ where: { userId, bot: { in: ['', bot?.name ?? ''] } } });
    const granted = grants.map(({ role }) => role);
    if (userId === (await this.deputy(tx))) granted.push('deputy');
    return rolesOf(bot, userId, (await this.fleet(tx)).ownerId, granted);
  }

  /** Makes this person the owner. False if the code is wrong or the fleet already has an owner. */
  async claim(tx: Tx, userId: string, claimCode: string): Promise<boolean> {
    const data = { ownerId: userId, claimCode: null };
    return (await tx.fleet.updateMany({ where: { ownerId: null, claimCode }, data })).count > 0;
  }

  appointDeputy(tx: Tx, deputyId: string, awayUntil: Date): Promise<Fleet> {
    return tx.fleet.update({ where: { id: 1 }, data: { deputyId, awayUntil } });
  }

  dismissDeputy(tx: Tx): Promise<Fleet> {
    return tx.fleet.update({ where: { id: 1 }, data: { deputyId: null, awayUntil: null } });
  }

  async grant(tx: Tx, grant: RoleGrant, name: string): Promise<void> {
    await tx.grant.createMany({ data: rowsOf(grant).map((row) => ({ ...row, name })), skipDuplicates: true });
  }

  /** False if the person had no such grant. */
  async revoke(tx: Tx, grant: RoleGrant): Promise<boolean> {
    return (await tx.grant.deleteMany({ where: { OR: rowsOf(grant) } })).count > 0;
  }

  /** Replaces the stewards that settings name. Those whom the owner granted the role keep it. */
  async setStewardsFromSettings(tx: Tx, userIds: string[]): Promise<void> {
    const grant = { role: 'steward', bot: '', name: BY_SETTINGS };
    await tx.grant.deleteMany({ where: { ...grant, userId: { notIn: userIds } } });
    await tx.grant.createMany({ data: userIds.map((userId) => ({ ...grant, userId })), skipDuplicates: true });
  }

  /** The user ids of all stewards. The owner is always one. */
  async stewardIds(tx: Tx): Promise<Set<string>> {
    const rows = await tx.$queryRaw<{ id: string }[]>`
      SELECT "userId" AS id FROM "Grant" WHERE role = 'steward'
      UNION SELECT "ownerId" FROM "Fleet" WHERE "ownerId" IS NOT NULL`;
    return new Set([PLAYGROUND_OWNER, ...rows.map(({ id }) => id)]);
  }
}
