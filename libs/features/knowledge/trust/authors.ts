import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { People, PLAYGROUND_OWNER } from '#bots';
import type { Author, Tx } from '#db';
import { Refusal } from '#errors';
import { type Caller, userOf } from '#skill';
import { Clock, HOUR_MS } from '#time';
import { KnowledgeSettings } from '../settings.js';

const RESPECT_FRESH_MS = HOUR_MS;

/** A track record earns trust only while at most this share of the author's decided entries were turned down. */
const MOST_TURNED_DOWN = 0.1;

export const TrackRecord = z.object({
  tier: z.enum(['steward', 'trusted', 'newcomer', 'revoked']),
  /** Entries that a steward approved. Those that skipped review earn no trust. */
  approved: z.int(),
  turnedDown: z.int(),
  pending: z.int(),
  lastHour: z.int(),
  respect: z.int().nullable(),
});
export type TrackRecord = z.infer<typeof TrackRecord>;

type Counts = Omit<TrackRecord, 'tier' | 'respect'> & { id: number; userId: string | null };

/** Who a contributor is, from numeric ids alone, and how far they are trusted. */
@Injectable()
export class Authors {
  constructor(
    private readonly settings: KnowledgeSettings,
    private readonly people: People,
    private readonly clock: Clock,
  ) {}

  async find(caller: Caller): Promise<Author | null> {
    return caller.db.author.findUnique({ where: await this.idOf(caller) });
  }

  /** The caller as an author. Call it under the graph's lock. */
  async of(caller: Caller): Promise<Author> {
    const where = await this.idOf(caller);
    const known = await caller.db.author.findUnique({ where });
    const from = caller.in?.update.from;
    // Bonfire shows the handle beside the FID, so an author with an FID keeps their Farcaster handle.
    const seen = from && { name: from.name, handle: known?.fid ? undefined : from.username };
    if (known) return seen ? caller.db.author.update({ where, data: seen }) : known;
    return caller.db.author.create({ data: { ...where, name: 'userId' in where ? caller.name : null, ...seen } });
  }

  /** The website's authors by FID, each with the handle that they last used. Call it under the graph's lock. */
  async byFid(tx: Tx, handles: Map<number, string | null>): Promise<Map<number | null, Author>> {
    const people = [...handles].map(([fid, handle]) => ({ fid, handle }));
    const rows = await tx.$queryRaw<Author[]>`
      INSERT INTO "Author" (fid, handle)
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(people)}::jsonb) AS person(fid int, handle text)
      ON CONFLICT (fid) DO UPDATE SET handle = coalesce(excluded.handle, "Author".handle) RETURNING *`;
    return new Map(rows.map((author) => [author.fid, author]));
  }

  async recordOf(tx: Tx, author: Author): Promise<TrackRecord> {
    return (await this.recordsOf(tx, [author]))(author);
  }

  /** Reads these authors' track records together, and returns a function that looks one up. */
  async recordsOf(tx: Tx, authors: Author[]): Promise<(author: Author) => TrackRecord> {
    const rows = await tx.$queryRaw<Counts[]>`
      SELECT a.id, a."userId", counts.*
      FROM "Author" a, LATERAL (
        SELECT count(*) FILTER (WHERE basis = 'review' AND status IN ('canonical', 'superseded'))::int AS approved,
          count(*) FILTER (WHERE status IN ('rejected', 'retracted'))::int AS "turnedDown",
          count(*) FILTER (WHERE status = 'pending')::int AS pending,
          count(*) FILTER (WHERE source <> 'website' AND "submittedAt" > now() - interval '1 hour')::int AS "lastHour"
        FROM "Entry" WHERE "authorId" = a.id) counts
      WHERE a.id = ANY (${authors.map(({ id }) => id)}::int[])`;
    const stewardIds = await this.people.stewardIds(tx);
    const records = new Map<number, TrackRecord>();
    const counts = new Map(rows.map((row) => [row.id, row]));
    for (const author of authors) {
      const row = counts.get(author.id);
      if (row) records.set(author.id, { ...row, tier: this.tierOf(author, row, stewardIds), respect: author.respect });
    }
    return ({ id }) => {
      const record = records.get(id);
      if (!record) throw new Refusal('There is no such author.', 'not_found');
      return record;
    };
  }

  isStewardFid(fid: number | null | undefined): boolean {
    return this.settings.values.BONFIRE_STEWARD_FIDS.has(String(fid));
  }

  /** Gives the steward's role on Telegram to those whom settings name, directly or by a linked FID. */
  async grantStewards(tx: Tx): Promise<void> {
    const { BONFIRE_STEWARD_FIDS: fids, BONFIRE_STEWARD_IDS: listed } = this.settings.values;
    const linked = await tx.$queryRaw<{ userId: string }[]>`
      SELECT "userId" FROM "Author" WHERE fid = ANY (${[...fids]}::bigint[]) AND "userId" IS NOT NULL`;
    await this.people.setStewardsFromSettings(tx, [...listed, ...linked.map(({ userId }) => userId)]);
  }

  private tierOf(
    author: Author,
    { userId, approved, turnedDown }: Counts,
    stewardIds: Set<string>,
  ): TrackRecord['tier'] {
    if ((userId && stewardIds.has(userId)) || this.isStewardFid(author.fid)) return 'steward';
    if (author.revokedAt) return 'revoked';
    const { BONFIRE_TRUST_RESPECT = Infinity, BONFIRE_TRUST_PROMOTIONS = Infinity } = this.settings.values;
    const byRespect = hasFreshRespect(author, this.clock.now()) && (author.respect ?? 0) >= BONFIRE_TRUST_RESPECT;
    const byRecord = approved >= BONFIRE_TRUST_PROMOTIONS && turnedDown <= (approved + turnedDown) * MOST_TURNED_DOWN;
    return byRespect || byRecord ? 'trusted' : 'newcomer';
  }

  private async idOf(caller: Caller): Promise<{ fid: number } | { userId: string }> {
    if (caller.fid) return { fid: caller.fid };
    if (caller.via !== 'admin' && caller.via !== 'cli') return { userId: userOf(caller) };
    return { userId: (await this.people.fleet(caller.db)).ownerId ?? PLAYGROUND_OWNER };
  }
}

export function hasFreshRespect({ respectAt }: Author, now: number): boolean {
  return respectAt !== null && now - respectAt.getTime() < RESPECT_FRESH_MS;
}

export function describeRecord({ tier, approved, turnedDown, pending, respect }: TrackRecord): string {
  const parts = [`${approved} approved`, `${turnedDown} turned down`, `${pending} pending`];
  return `${tier}: ${[...parts, ...(respect === null ? [] : [`${respect} Respect`])].join(', ')}`;
}
