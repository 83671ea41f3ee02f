import { v7 } from 'uuid';

/** Ids that sort by time, so that lists page on the primary key. */
export function newId(): string {
  return v7();
}

/** The lowest id that can be made at this time, so that "since then" can use an index on ids. */
export function firstIdAt(time: Date): string {
  return v7({ msecs: time.getTime(), seq: 0, random: new Uint8Array(16) });
}
