import type pg from 'pg';

export interface Doubts {
  /** Posts, approvals and jobs that wait for the owner, because they may have been done since. */
  heldBack: number;
  /** Cards that were open then, and may have been decided since. */
  undecided: number;
}

const WHY = 'The fleet was restored from a backup, and this may have been done since it was taken.';

const UNFINISHED = `status IN ('ready', 'leased')`;
const IS_DUE = `(queue NOT LIKE 'jobs.%' OR status = 'leased' OR "dueAt" <= now())`;

// The old fleet ran on after the backup, so whatever was under way or has fallen due since may have happened.
const HOLD_BACK = `
  UPDATE "BotState" SET status = 'paused', "changedAt" = now(), "quietUntil" = '9999-01-01';

  WITH doubtful AS (
    UPDATE "Post" SET status = 'unknown', reason = '${WHY}' WHERE status IN ('queued', 'sending') RETURNING "turnId")
  UPDATE "Turn" SET outcome = 'delivery_unknown' WHERE outcome = 'pending' AND id IN (SELECT "turnId" FROM doubtful);
  UPDATE "Post" SET status = 'failed', reason = '${WHY}' WHERE status = 'checking';
  UPDATE "Turn" SET outcome = 'failed' WHERE outcome = 'pending';

  WITH doubtful AS (UPDATE "Approval" SET status = 'failed', result = '${WHY}' WHERE status = 'approved' RETURNING id)
  INSERT INTO "ApprovalEvent" ("approvalId", event, "actorName", via, note)
  SELECT id, 'fail', 'the fleet', 'restore', '${WHY}' FROM doubtful;

  -- Feeds take their back catalogue again, and mail goes on from its place, since each letter waits for approval.
  UPDATE "Feed" SET "readAt" = NULL, etag = NULL, "lastModified" = NULL, cursor = NULL WHERE origin <> 'mail';
  UPDATE "FeedItem" SET status = 'backlog' WHERE status IN ('waiting', 'relevant');
  UPDATE "HeadsUp" SET form = 'digest' WHERE form = 'held';

  UPDATE "Episode" SET status = 'unknown', "sentAt" = now() WHERE status IN ('queued', 'sending');
  UPDATE "Entry" SET "wasRestored" = true
    WHERE status IN ('held', 'pending', 'canonical', 'superseded') AND NOT EXISTS (SELECT FROM "Episode" WHERE "entryId" = "Entry".id);

  DELETE FROM "Work" WHERE queue = 'lock' OR message ->> 'job' = 'knowledge.write_episode';
  UPDATE "Work" SET status = 'done', message = '{}', lane = NULL WHERE queue = 'send' AND ${UNFINISHED};
  UPDATE "Work" SET message = message || '{"missed": true}' WHERE key LIKE 'every:%' AND ${IS_DUE};
  -- The approvals' own jobs may run: one finds its approval failed, and the other only closes an expired card.
  UPDATE "Work" SET status = 'failed', error = '${WHY}'
  WHERE ${UNFINISHED} AND ${IS_DUE} AND coalesce(key, '') NOT LIKE 'every:%'
    AND coalesce(message ->> 'job', '') NOT LIKE 'approvals.%'`;

/** Pauses every bot, and leaves all unfinished work to the owner's word. Answers with how much that is. */
export async function holdBack(client: pg.Client): Promise<Doubts> {
  await client.query(HOLD_BACK);
  const { rows } = await client.query<Doubts>(
    `SELECT ((SELECT count(*) FROM "Work" WHERE error = $1) + (SELECT count(*) FROM "Approval" WHERE result = $1)
       + (SELECT count(*) FROM "Post" WHERE reason = $1 AND status = 'unknown')
       + (SELECT count(*) FROM "Episode" WHERE status = 'unknown'))::int AS "heldBack",
       (SELECT count(*) FROM "Approval" WHERE status = 'pending')::int AS undecided`,
    [WHY],
  );
  return rows[0] as Doubts;
}
