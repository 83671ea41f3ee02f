import type { Tx } from './db.js';

/** Someone who has asked to be forgotten. */
export interface Member {
  userId: string;
  /** The names that they have written under. */
  names: string[];
  /** The ids of those who replied to their messages when addressing a bot. */
  quotedBy: string[];
}

/** For the answer to /forget. */
export interface Forgotten {
  /** A count, such as "2 insights". */
  gone?: string;
  /** A sentence about what stays. */
  kept?: string;
}

export interface ErasedTurns {
  ids: string[];
  /** The turns stay, and lose only what the bots wrote in them, because that may repeat a forgotten member. */
  answersOnly?: boolean;
  /** The turn that asked for this, whose work must still finish. */
  running?: string;
}

export interface Restoration {
  /** The tables of the database that was replaced can be read in the schema `fleet_replaced`, fully migrated. */
  hasReplaced: boolean;
  /** That database was this same fleet at a later time, so it knows all that has happened since the backup. */
  knowsHistory: boolean;
  /** What to tell the owner about work that is held back. */
  reason: string;
}

/** What the owner of some tables does with them when data is forgotten, grows old or comes back from a backup. */
export interface Lifecycle {
  /** Erases what is stored about a member outside their turns. It runs again after a restore, so it must be safe to repeat. */
  forget?(tx: Tx, member: Member): Promise<Forgotten | void>;
  /** Erases what is stored for these turns. A skill's runs while the turns and their posts are still there. */
  eraseTurns?(tx: Tx, turns: ErasedTurns): Promise<void>;
  /** Runs hourly, and deletes what is older than RETENTION_DAYS. */
  expire?(tx: Tx, cutoff: Date): Promise<void>;
  /**
   * Runs once, before any service starts. It carries over what must outlast a restore, and holds back what may have
   * been done since the backup. It answers with how many things now wait for the owner.
   */
  afterRestore?(tx: Tx, restoration: Restoration): Promise<number | void>;
  /**
   * Its tables that have rows before anyone has used the fleet, each with an SQL condition for the rows that are
   * somebody's data. Without --force, a restore refuses a database that holds such a row, or any row of another table.
   */
  selfFilled?: Record<string, string>;
}
