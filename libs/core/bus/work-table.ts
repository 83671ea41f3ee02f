import { batched, type Db, type Tx } from '#db';
import { type Outcome, type Write, writeClauses, writeRows } from './outcome.js';

/** What Redis carries. The message itself stays in Postgres. */
export interface Pointer {
  id: number;
  queue: string;
  urgent: boolean;
  /** Goes up with each claim, so that a former holder's writes can be told apart and refused. */
  fence: number;
  /** How long until the row is due. */
  delayMs?: number;
}

export interface Lease extends Pointer {
  message: unknown;
  lane: string | null;
  turnId: string | null;
  attempts: number;
  stalls: number;
  /** How long ago the row was added. */
  ageMs: number;
  /** It is waiting for a model, and later rows of its lane may pass it. */
  aside: boolean;
  /** An earlier row of its lane has stepped aside, and is not done. */
  overtaking: boolean;
  /** When it stops waiting for a model, in epoch milliseconds. */
  staleAt: number | null;
}

export interface NewWork {
  queue: string;
  message: unknown;
  key?: string;
  lane?: string;
  urgent?: boolean;
  turnId?: string | null;
  dueAt?: Date;
  staleAt?: Date;
  writes?: Write[];
}

export const JOBS_PREFIX = 'jobs.';
/** A delayed job is given to BullMQ only this long before it is due, so that Redis holds few of them. */
export const HANDOVER_MS = 5000;
/** If BullMQ has not delivered a delayed job this long after its time, the sweep publishes it again. */
const LATE_MS = 250;

const LOCKS = 'lock';
const DELAY = `floor(extract(epoch FROM w."dueAt" - now())::float8 * 1000) AS "delayMs"`;
const IS_JOB = `queue LIKE '${JOBS_PREFIX}%'`;
const HANDOVER = `now() + interval '${HANDOVER_MS} ms'`;
const POINTER = 'w.id::float8, w.queue, w.urgent, w.fence';
const EARLIER = `SELECT FROM "Work" earlier
  WHERE earlier.lane = w.lane AND earlier.id < w.id AND earlier.status IN ('ready', 'leased')
    AND (earlier.urgent OR NOT w.urgent)`;
const LEASE = `${POINTER}, w.message, w.lane, w."turnId", w.attempts, w.stalls, w.aside,
  EXISTS (${EARLIER} OFFSET 0) AS overtaking, extract(epoch FROM w."staleAt")::float8 * 1000 AS "staleAt",
  extract(epoch FROM now() - w."createdAt")::float8 * 1000 AS "ageMs"`;
/** A row may pass earlier rows that are aside, unless it is aside too. Past its `staleAt` it may, so that it can be ended. */
const FIRST_IN_LANE = `NOT EXISTS (
  ${EARLIER} AND (NOT earlier.aside OR (w.aside AND coalesce(w."staleAt" > now(), true))) OFFSET 0)`;

/**
 * The statements that move work rows. A holder's write applies only while the row still has the fence that it was
 * given. Times are compared on the database's clock, because that is the one clock which all replicas share.
 */
export class WorkTable {
  private readonly lease: string;

  constructor(
    private readonly db: Db,
    leaseMs: number,
  ) {
    this.lease = `interval '${leaseMs} ms'`;
  }

  /** Adds rows in order, skipping any whose key is taken. Returns those that are due, and jobs that soon will be. */
  insert(tx: Tx, rows: NewWork[]): Promise<Pointer[]> {
    const sql = `
      WITH batch AS (
        SELECT * FROM jsonb_to_recordset($1::jsonb) AS r(
          queue text, message jsonb, key text, lane text, urgent boolean, "turnId" uuid, "dueAt" timestamptz,
          "staleAt" timestamptz, writes jsonb)),
      added AS (
        INSERT INTO "Work" (queue, message, key, lane, urgent, "turnId", "staleAt", "dueAt", "leaseUntil")
        SELECT queue, message, key, lane, coalesce(urgent, false), "turnId", "staleAt", coalesce("dueAt", now() - interval '1 ms'),
          CASE WHEN "dueAt" > now() THEN "dueAt" ELSE now() + ${this.lease} END
        FROM batch ON CONFLICT (key) DO NOTHING RETURNING *),
      accepted AS (SELECT writes FROM batch WHERE key IS NULL OR key IN (SELECT key FROM added))
      ${writeClauses(
        rows.flatMap((row) => row.writes ?? []),
        'accepted',
      )}
      SELECT ${POINTER}, ${DELAY} FROM added w WHERE "dueAt" <= now() OR (${IS_JOB} AND "dueAt" <= ${HANDOVER})`;
    const input = rows.map((row) => ({ ...row, writes: writeRows(row.writes ?? []) }));
    return this.db.batch(sql, input, tx);
  }

  /** Leases a row. Undefined if it is taken, gone, not yet due, or behind another row of its lane. */
  readonly claim = batched(async (pointers: Pick<Pointer, 'id' | 'queue'>[]): Promise<(Lease | undefined)[]> => {
    const leases = await this.db.batch<Lease>(
      `UPDATE "Work" w SET status = 'leased', fence = fence + 1, "leaseUntil" = now() + ${this.lease}
       WHERE id = ANY (ARRAY(
         SELECT free.id FROM jsonb_to_recordset($1::jsonb) AS r(id bigint, queue text), LATERAL (
           SELECT id FROM "Work" w
           WHERE id = r.id AND queue = r.queue AND status = 'ready' AND "dueAt" <= now() + interval '5 ms' AND ${FIRST_IN_LANE}
           FOR UPDATE) free))
       RETURNING ${LEASE}`,
      pointers,
    );
    // A row can be pointed to twice; only the first pointer gets it.
    const unclaimed = new Map(leases.map((lease) => [`${lease.queue}/${lease.id}`, lease]));
    return pointers.map(({ id, queue }) => {
      const lease = unclaimed.get(`${queue}/${id}`);
      unclaimed.delete(`${queue}/${id}`);
      return lease;
    });
  });

  /** False when the lease was lost, in which case nothing was written. */
  readonly commit = batched(async (changes: { lease: Lease; outcome: Outcome }[]): Promise<boolean[]> => {
    const sql = `
      WITH held AS (
        SELECT r.*, w.disposable FROM jsonb_to_recordset($1::jsonb) AS r(
          id bigint, fence int, status "WorkStatus", queue text, message jsonb, "delayMs" float8, error text,
          attempts int, fresh boolean, lane text, writes jsonb), LATERAL (
          SELECT key IS NULL AND r.status = 'done' AS disposable FROM "Work"
          WHERE id = r.id AND fence = r.fence AND status = 'leased' FOR UPDATE) w),
      removed AS (DELETE FROM "Work" WHERE id = ANY (ARRAY(SELECT id FROM held WHERE disposable))),
      changed AS (
        UPDATE "Work" w SET status = h.status, queue = coalesce(h.queue, w.queue), error = h.error,
          message = CASE WHEN h.status = 'done' THEN '{}' ELSE coalesce(h.message, w.message) END,
          lane = CASE WHEN h.status = 'done' THEN NULL ELSE coalesce(h.lane, w.lane) END,
          aside = w.aside AND h.fresh IS NOT TRUE,
          attempts = CASE WHEN h.fresh THEN 0 ELSE coalesce(h.attempts, w.attempts) END,
          stalls = CASE WHEN h.fresh THEN 0 ELSE w.stalls END,
          "delayedAt" = CASE WHEN h.fresh THEN NULL WHEN h.error IS NULL THEN w."delayedAt" ELSE coalesce(w."delayedAt", now()) END,
          "dueAt" = now() + coalesce(h."delayMs", 0) * interval '1 ms',
          "leaseUntil" = now() + coalesce(h."delayMs" * interval '1 ms', ${this.lease})
        FROM held h WHERE w.id = h.id AND w.id = ANY (ARRAY(SELECT id FROM held WHERE NOT disposable)))
      ${writeClauses(
        changes.flatMap(({ outcome }) => outcome.writes),
        'held',
      )}
      SELECT id::float8, fence FROM held`;
    const input = changes.map(({ lease: { id, fence }, outcome }) => ({
      ...outcome,
      id,
      fence,
      writes: writeRows(outcome.writes),
    }));
    const committed = new Set((await this.db.batch<Pointer>(sql, input)).map(identity));
    return changes.map(({ lease }) => committed.has(identity(lease)));
  });

  /**
   * The rows that can run now that a row has left its lane. Call it after that row's commit, not in the same statement:
   * a row that is added meanwhile is then either seen here, or finds the lane free when it is claimed.
   */
  readonly nextInLane = batched(async (lanes: string[]): Promise<Pointer[][]> => {
    const heads = await this.db.batch<Pointer & { lane: string }>(
      `SELECT ${POINTER}, w.lane FROM jsonb_array_elements_text($1::jsonb) AS l(lane), LATERAL (
         SELECT DISTINCT ON (urgent, aside) * FROM "Work" WHERE lane = l.lane AND status IN ('ready', 'leased')
         ORDER BY urgent, aside, id) w
       WHERE w.status = 'ready'`,
      [...new Set(lanes)],
    );
    return lanes.map((lane) => heads.filter((head) => head.lane === lane));
  });

  async stepAside({ id, fence }: Lease): Promise<void> {
    await this.db.work.updateMany({ where: { id, fence, status: 'leased' }, data: { aside: true } });
  }

  /** Extends the leases, and returns the ones that were lost. */
  async renew<Held extends Pick<Pointer, 'id' | 'fence'>>(leases: Held[]): Promise<Held[]> {
    const alive = await this.db.batch<Pointer>(
      `WITH mine AS (
         SELECT id, fence FROM "Work" JOIN jsonb_to_recordset($1::jsonb) AS r(id bigint, fence int) USING (id, fence)
         WHERE status = 'leased'),
       renewed AS (
         UPDATE "Work" SET "leaseUntil" = now() + ${this.lease} WHERE id IN (
           SELECT id FROM "Work" w JOIN mine USING (id, fence) WHERE status = 'leased' FOR UPDATE OF w SKIP LOCKED))
       SELECT id::float8, fence FROM mine`,
      leases.map(({ id, fence }) => ({ id, fence })),
    );
    const kept = new Set(alive.map(identity));
    return leases.filter((lease) => !kept.has(identity(lease)));
  }

  /**
   * The only recovery mechanism. Every unfinished row has a `leaseUntil`, and is published again once that has passed,
   * whether its holder died or Redis lost its entry. The sweep also hands over jobs that are nearly due: a delayed row
   * has `leaseUntil` equal to `dueAt` until then.
   */
  sweep(limit: number): Promise<Pointer[]> {
    return this.db.batch(
      `UPDATE "Work" w SET status = 'ready', stalls = stalls + (status = 'leased')::int,
         "leaseUntil" = CASE WHEN "dueAt" > now() THEN "dueAt" + interval '${LATE_MS} ms' ELSE now() + ${this.lease} END
       WHERE id = ANY (ARRAY(
         SELECT id FROM "Work" w
         WHERE status IN ('ready', 'leased') AND "leaseUntil" <= ${HANDOVER} AND queue <> '${LOCKS}'
           AND ("leaseUntil" <= now() OR (${IS_JOB} AND status = 'ready' AND "leaseUntil" = "dueAt")) AND ${FIRST_IN_LANE}
         ORDER BY "leaseUntil" LIMIT $1::jsonb::int FOR UPDATE SKIP LOCKED))
       RETURNING ${POINTER}, ${DELAY}`,
      limit,
    );
  }

  async lock(key: string): Promise<Lease | undefined> {
    const [lease] = await this.db.batch<Lease>(
      `INSERT INTO "Work" AS w (queue, message, key, status, "leaseUntil")
       VALUES ('${LOCKS}', '{}', $1::jsonb #>> '{}', 'leased', now() + ${this.lease})
       ON CONFLICT (key) DO UPDATE SET status = 'leased', fence = w.fence + 1, "leaseUntil" = excluded."leaseUntil"
         WHERE w.status <> 'leased' OR w."leaseUntil" <= now()
       RETURNING ${LEASE}`,
      key,
    );
    return lease;
  }
}

function identity({ id, fence }: Pick<Pointer, 'id' | 'fence'>): string {
  return `${id}/${fence}`;
}
