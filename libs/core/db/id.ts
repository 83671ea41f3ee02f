import { v7 } from 'uuid';

/** Ids that sort by time, so that lists page on the primary key. */
export function newId(): string {
  return v7();
}

/** The lowest id of that moment, which turns "since then" into a range of an index on ids. */
export function firstIdAt(time: Date): string {
  return v7({ msecs: time.getTime(), seq: 0, random: new Uint8Array(16) });
}
