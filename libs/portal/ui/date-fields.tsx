import { timeZone } from '../api/session';
import { Select, TextField } from './fields';

const DAY_MS = 24 * 3_600_000;

/** What the fleet's clocks show at that instant: "2027-10-03T20:00". Swedish dates are written in this order. */
const onTheClock = (at: number) =>
  new Date(at).toLocaleString('sv-SE', { timeZone: timeZone() }).replace(' ', 'T').slice(0, 16);

const isInstant = (value: string) => /T.*(?:Z|[+-]\d\d:\d\d)$/.test(value);
const clockOf = (value: string) => (isInstant(value) ? onTheClock(Date.parse(value)) : value);
const zoneHint = () => `Time zone: ${timeZone()}`;

/** The instants at which the clocks show this time. There are two on the night when they go back. */
function instantsOf(clock: string): number[] {
  const asUtc = Date.parse(`${clock}Z`);
  if (Number.isNaN(asUtc)) return [];
  const offsets = [asUtc - DAY_MS, asUtc + DAY_MS].map((near) => Date.parse(`${onTheClock(near)}Z`) - near);
  return [...new Set(offsets)].map((offset) => asUtc - offset).filter((at) => at && onTheClock(at) === clock);
}

const written = (at: number) => `${new Date(at).toISOString().slice(0, 16)}+00:00`;

interface Props {
  label: string;
  name: string;
  required?: boolean;
  /** In ISO form: a day, a time on the fleet's clocks, or an instant. The API reads all three. */
  value: string;
  onChange: (value: string) => void;
}

/** Asks which is meant of a time that comes twice. */
function RepeatedHour({ value, onChange }: Pick<Props, 'value' | 'onChange'>) {
  const [first, second] = instantsOf(clockOf(value)).map(written);
  if (!first || !second) return null;
  return (
    <Select
      required
      label="That hour comes twice"
      options={{ '': '', [first]: 'Before the clocks go back', [second]: 'After the clocks go back' }}
      value={isInstant(value) ? written(Date.parse(value)) : ''}
      onChange={(instant) => onChange(instant || clockOf(value))}
    />
  );
}

/** A picker for a date and a time, in the fleet's time zone whatever the browser's is. */
export function TimeField({ value, ...field }: Props) {
  return (
    <>
      <TextField {...field} type="datetime-local" hint={zoneHint()} value={clockOf(value)} />
      <RepeatedHour value={value} onChange={field.onChange} />
    </>
  );
}

/** A picker for a day. Once there is one, a time of day may be added. */
export function DayField({ value, onChange, ...field }: Props) {
  const [day = '', time = ''] = clockOf(value).split('T');
  const change = (newDay: string, newTime: string) => onChange(newDay && newTime ? `${newDay}T${newTime}` : newDay);
  return (
    <>
      <TextField {...field} type="date" value={day} onChange={(chosen) => change(chosen, time)} />
      {day && (
        <TextField
          type="time"
          label="At (optional)"
          hint={zoneHint()}
          value={time}
          onChange={(chosen) => change(day, chosen)}
        />
      )}
      <RepeatedHour value={value} onChange={onChange} />
    </>
  );
}
