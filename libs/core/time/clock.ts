import { localDay } from './local-day.js';

/** The time for ages, due times, windows and days. To measure how long something takes, use `performance.now()`. */
export class Clock {
  /** Epoch milliseconds. */
  now(): number {
    return Date.now();
  }

  date(): Date {
    return new Date(this.now());
  }

  fromNow(ms: number): Date {
    return new Date(this.now() + ms);
  }

  ago(ms: number): Date {
    return new Date(this.now() - ms);
  }

  /** The date in a zone, as YYYY-MM-DD. */
  today(zone: string): string {
    return localDay(zone, this.now());
  }
}
