import { v7 } from 'uuid';

/** Ids that sort by time, so that lists page on the primary key. */
export function newId(): string {
  return v7();
}
