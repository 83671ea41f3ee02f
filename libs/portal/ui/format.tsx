import { timeZone } from '../api/session';

const MINUTE_MS = 60_000;
const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'short' });

/** In the fleet's time zone, which the bots use too. */
export function formatTime(at: string): string {
  const style = { dateStyle: 'medium', timeStyle: 'short', timeZone: timeZone() } as const;
  return new Date(at).toLocaleString('en-US', style);
}

function nearby(at: string): string | undefined {
  const minutes = Math.trunc((Date.parse(at) - Date.now()) / MINUTE_MS);
  if (minutes === 0) return 'just now';
  if (Math.abs(minutes) < 60) return RELATIVE.format(minutes, 'minute');
  return Math.abs(minutes) < 24 * 60 ? RELATIVE.format(Math.trunc(minutes / 60), 'hour') : undefined;
}

/** "5 min. ago" within a day, and the date beyond it. */
export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatTime(at)}>
      {nearby(at) ?? formatTime(at)}
    </time>
  );
}

/** A reply costs a fraction of a cent, so small amounts get more digits and do not look free. */
export function formatUsd(usd: number): string {
  const digits = usd > 0 && usd < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}

export const plural = (count: number, noun: string, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;

/** `rate_limited` as "Rate limited". */
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[_.]/g, ' ');
