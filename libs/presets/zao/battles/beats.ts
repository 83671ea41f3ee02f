import { localTime, type PlannedPost } from '#features/schedule';
import { HOUR_MS, MINUTE_MS } from '#time';
import { type Battle, detailsOf, isOn } from './collections.js';

/** A beat is one of the three hype posts before a battle. One that is more than `graceMs` late is not sent. */
export const BEATS = {
  'T-5d': { days: -5, graceMs: 12 * HOUR_MS, aim: 'Announce the battle: who meets whom, and why to care.' },
  'T-2d': { days: -2, graceMs: 12 * HOUR_MS, aim: 'Tease the battle, which is getting close.' },
  'T-0': { days: 0, graceMs: 30 * MINUTE_MS, aim: 'Say that the battle is going live now, and call people in.' },
} as const;
export type Beat = keyof typeof BEATS;
export const BEAT_NAMES = Object.keys(BEATS) as [Beat, ...Beat[]];

export function timesOf(beat: Beat, starts: string, zone: string): Pick<PlannedPost, 'at' | 'until'> {
  const { days, graceMs } = BEATS[beat];
  const at = localTime(new Date(starts), zone, { days });
  return { at, until: new Date(at.getTime() + graceMs) };
}

/** Reminders a day before and an hour before. The slot includes the start, so a moved battle gets new reminders. */
export function remindersOf(battle: Battle | undefined, zone: string, now: number): PlannedPost[] {
  if (!battle || !isOn(battle) || Date.parse(battle.starts) < now) return [];
  const starts = new Date(battle.starts);
  const dayBefore = localTime(starts, zone, { days: -1 });
  const about = detailsOf(battle, zone);
  return [
    {
      slot: `day before/${battle.starts}`,
      at: dayBefore,
      until: new Date(dayBefore.getTime() + 3 * HOUR_MS),
      content: { text: `Battle reminder: ${about}`, source: 'trusted' },
    },
    {
      slot: `hour before/${battle.starts}`,
      at: new Date(starts.getTime() - HOUR_MS),
      until: starts,
      content: { text: `Starting soon: ${about}`, source: 'trusted' },
    },
  ];
}
