import { IANAZone, Info } from 'luxon';
import { findIana } from 'windows-iana';
import { nameKey } from '#records';

const OFFSET = /^(?:GMT|UTC)?([+-]\d\d?):?(\d\d)?$/i;
const LABELLED = /^(?:\((?:GMT|UTC) ?(?:([+-])(\d\d)[:.](\d\d))?\))?\s*(.*)$/i;

/** Guesses the IANA zone from a zone name that the calendar uses but does not define. */
export function zoneCalled(id: string): string | undefined {
  const parts = id.split('/');
  const names = [
    ...findIana(id, '001'),
    id.replace(OFFSET, (_, hours: string, minutes: string = '00') => `UTC${hours}:${minutes}`),
    id.replace(/^US-|^tzone:\/\/Microsoft\//, (prefix) => (prefix === 'US-' ? 'US/' : '')),
    parts.slice(-3).join('/'),
    parts.slice(-2).join('/'),
  ];
  return names.find((name) => name && Info.normalizeZone(name).isValid) ?? zoneShownAs(id);
}

/** Outlook's menu: "(UTC-05:00) Eastern Time (US & Canada)", or a list of cities. The zone must have the offset shown. */
function zoneShownAs(label: string): string | undefined {
  const [, sign, hours, minutes, places = ''] = LABELLED.exec(label) ?? [];
  const region = places.replace(/\s*\(.*\)$/, '').replace(/ Time$/, '');
  const cities = new Map(Intl.supportedValuesOf('timeZone').map((zone) => [nameKey(zone.replace(/.*\//, '')), zone]));
  const candidates = [
    ...findIana(`${region} Standard Time`, '001'),
    ...places.split(/[,/:]/).flatMap((city) => cities.get(nameKey(city)) ?? []),
  ];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  const year = new Date().getUTCFullYear();
  const standardOffset = (zone: string) =>
    Math.min(...[0, 6].map((month) => IANAZone.create(zone).offset(Date.UTC(year, month))));
  return candidates.find((zone) => !sign || standardOffset(zone) === offset);
}
