import { HOUR_WORD, readNumber } from './numbers.js';
import { type ClockTime, END, type Spelling, spelling, START, THROUGH } from './value.js';

const ZONES = {
  'America/New_York': 'e[sd]?t|eastern',
  'America/Chicago': 'c[sd]?t|central',
  'America/Denver': 'm[sd]?t|mountain',
  'America/Los_Angeles': 'p[sd]?t|pacific',
  'Europe/London': 'bst',
  'Europe/Paris': 'ces?t',
  UTC: 'utc|gmt',
};
const HALF_DAY = 720;

const ZONE = String.raw`(?:\s\(?(?<zone>${Object.values(ZONES).join('|')})${END})?`;
const HALF = String.raw`(?:[ap]m|[ap]\.m\.?)${END}`;
const CLOCK = String.raw`(?:2[0-3]|[01]?\d)(?:[:.][0-5]\d)?`;

const zoneOf = (name = '') =>
  Object.entries(ZONES).find(([, names]) => new RegExp(`^(?:${names})$`, 'i').test(name))?.[0];

function minutesOf(clock: string): number {
  const [hour = '', minute = '0'] = clock.split(/[:.h]/i);
  return readNumber(hour) * 60 + Number(minute);
}

/** `half` is am or pm. Without it, an ambiguous time gets both readings. */
function time(minutes: number, half: string | undefined, zone: string | undefined, isExact = false): ClockTime {
  const early = minutes % HALF_DAY;
  const either = isExact || minutes < 60 || minutes >= HALF_DAY + 60 ? [minutes] : [early, early + HALF_DAY];
  return { kind: 'time', readings: half ? [early + (/^p/i.test(half) ? HALF_DAY : 0)] : either, zone: zoneOf(zone) };
}

const OFFSETS: Record<string, number> = { 'half past': 30, 'quarter past': 15, 'quarter to': -15 };
/** After one of these words, 3:30 is a duration, a score or a verse, and not a time of day. */
const NO_TIME =
  /\b(?:under|over|lasts?|length|long|runtime|ratio|mark|max|of|[1-3]? ?(?:john|psalm)|(?:intro|verse|chorus|hook|bridge|solo|outro) at|score (?:is|was))\W{1,3}$/i;
/** In "the midnight set" or "High Noon", the word is part of a name, and not a time. */
const IN_A_NAME = /(?:\b(?:[Aa]|[Tt]he) [a-z]+|\b[A-Z][a-z]+(?<!day) [A-Z][a-z]+)$/;

export const TIMES: Spelling[] = [
  spelling(
    String.raw`${START}(?:(?<from>${CLOCK})${THROUGH})?(?<clock>${CLOCK}|${HOUR_WORD})(?::00)?\s{0,3}(?<half>${HALF})${ZONE}`,
    ({ from, clock = '', half, zone }) => [
      ...(from ? [time(minutesOf(from), undefined, zone)] : []),
      time(minutesOf(clock), half, zone),
    ],
  ),
  spelling(
    String.raw`${START}(?<!\d:)(?<clock>(?:2[0-3]|[01]?\d)[:h][0-5]\d)(?::\d\d)?${END}(?!\s(?:min|long|per|mark|ratio))${ZONE}`,
    ({ clock = '', zone }, { before }) =>
      NO_TIME.test(before) ? [] : [time(minutesOf(clock), undefined, zone, clock.startsWith('0'))],
  ),
  spelling(
    String.raw`${START}(?<name>noon|midday|midnight)${END}(?!\s(?:oil|snack|blue))${ZONE}`,
    ({ name = '', zone }, { before }) =>
      IN_A_NAME.test(before + name) ? [] : [time(0, /night/i.test(name) ? 'am' : 'pm', zone)],
  ),
  spelling(
    String.raw`${START}(?:(?<offset>${Object.keys(OFFSETS).join('|')})\s(?<of>\d\d?|${HOUR_WORD})|(?<hour>\d\d?|${HOUR_WORD})\s(?:o['’]clock|uhr))${END}`,
    ({ offset = '', of, hour }) => [
      time(minutesOf(of ?? hour ?? '') + (OFFSETS[offset.toLowerCase()] ?? 0), undefined, undefined),
    ],
  ),
  spelling(
    String.raw`(?<=\b(?:opens?|starts?|begins?|ends?|closes?|doors|kicks? off|meet|tonight) at )(?<hour>1[0-2]|[1-9])(?=[,!?;]|\.(?!\d)|$|\s(?:sharp|on|and)\b)`,
    ({ hour = '' }) => [time(minutesOf(hour), undefined, undefined)],
  ),
];
