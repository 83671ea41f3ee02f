import { Refusal } from '#errors';
import { localTime } from '#features/schedule';
import { column, defineCollection, joinParts, type RowOf, showDayOrTime, showTime } from '#records';
import { localDay } from '#time';
import { SHIPPED } from './shipped.js';

const { alias, choice, day, flag, link, optional, orElse, text, time } = column;

/** Activations are sorted by their end date. Open-ended ones follow, and those not yet set up come last. */
const NO_END = '9998-12-31';
export const UNDATED = '9999-12-31';

export const MAGNETS = defineCollection({
  name: 'magnets',
  noun: 'Magnet',
  about: 'the Magnets',
  skill: 'magnets',
  command: 'magnet',
  without: ['find'],
  fields: {
    name: alias(text(), 'magnet'),
    description: optional(text()),
    saps: alias(optional(text()), 'angle'),
    link: alias(optional(link()), 'url'),
    retired: orElse(flag(), false),
  },
  seeds: SHIPPED.map(({ name, description, saps }) => ({ name, description, saps })),
  line: (magnet) => joinParts(magnet.name, magnet.retired && 'retired', magnet.description, magnet.saps, magnet.link),
  isOpen: ({ retired }) => !retired,
});
export type Magnet = RowOf<typeof MAGNETS>;

const KIND = choice(['drop', 'claim', 'event', 'fan content', 'poll'], { ugc: 'fan content', qr: 'event' });

function showRun({ starts, ends }: { starts: string | null; ends: string | null }, zone: string): string {
  if (!starts && !ends) return 'no dates';
  return [starts && `from ${showDayOrTime(starts, zone)}`, ends && `until ${showDayOrTime(ends, zone)}`]
    .filter(Boolean)
    .join(' ');
}

export const ACTIVATIONS = defineCollection({
  name: 'activations',
  noun: 'activation',
  about: "the Magnets' activations, with dates and claim links",
  skill: 'magnets',
  command: 'activation',
  fields: {
    magnet: column.referring(text(), MAGNETS.name),
    name: alias(text(), 'activation', 'title'),
    kind: alias(orElse(KIND, 'drop'), 'type'),
    saps: alias(optional(text()), 'angle'),
    link: alias(optional(link()), 'url', 'claim link'),
    starts: alias(optional(day()), 'start'),
    ends: alias(optional(day({ deadline: true })), 'end'),
    /** When its QR code is posted. */
    event: alias(optional(time()), 'qr'),
    cancelled: orElse(flag(), false),
  },
  seeds: SHIPPED.flatMap(({ name, activations }) => activations.map((activation) => ({ ...activation, magnet: name }))),
  line: (activation, zone) =>
    joinParts(
      `${activation.name} (${activation.magnet})`,
      activation.cancelled && 'cancelled',
      activation.kind,
      showRun(activation, zone),
      activation.event && `QR code at ${showTime(activation.event, zone)}`,
      activation.link,
      activation.saps,
    ),
  isOpen: ({ cancelled }) => !cancelled,
  rank: ({ starts, ends, event, link: url }) => ends ?? (starts || (url && !event) ? NO_END : UNDATED),
  since: (zone) => localDay(zone),
  check: ({ starts, ends, event, link: url }) => {
    // An end without a time lasts all of its day, so only the days are compared.
    if (starts && ends && ends < starts.slice(0, ends.length)) throw new Refusal('It would end before it starts.');
    if (event && !url) throw new Refusal('An event needs a link, for its QR code.');
  },
});
export type Activation = RowOf<typeof ACTIVATIONS>;

export function isRunning({ starts, ends }: Activation, now: Date, zone: string): boolean {
  const hasStarted = !starts || localTime(starts, zone, {}) <= now;
  return hasStarted && (!ends || now < localTime(ends, zone, { days: ends.includes('T') ? 0 : 1 }));
}
