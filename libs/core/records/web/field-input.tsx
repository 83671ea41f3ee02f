import { useEffect } from 'react';
import { type Item, useList } from '#portal/api';
import { DayField, Select, Switch, TextArea, TextField, TimeField, words } from '#portal/ui';

export type Field = Item<'GET records'>['fields'][number];

interface Props {
  bot: string;
  field: Field;
  value: string;
  onChange: (text: string) => void;
}

const EXAMPLES: Partial<Record<Field['kind'], string>> = { link: 'https://' };

export function FieldInput({ bot, field, value, onChange }: Props) {
  const { name, kind, required, fallback, choices, refersTo, currency } = field;
  const props = { label: words(name), name, required, value, onChange };
  if (refersTo) return <RecordPicker bot={bot} {...refersTo} {...props} />;
  if (kind === 'flag')
    return <Switch label={props.label} value={value === 'true'} onChange={(on) => onChange(String(on))} />;
  if (kind === 'day') return <DayField {...props} />;
  if (kind === 'time') return <TimeField {...props} />;
  if (currency) return <TextField {...props} placeholder={`8,200 ${currency}`} />;
  if (kind === 'notes') return <TextArea {...props} rows={3} />;
  if (!choices) return <TextField {...props} placeholder={EXAMPLES[kind]} />;
  const labels = Object.fromEntries(choices.map((choice) => [choice, words(choice)]));
  return <Select {...props} options={fallback === null ? { '': '', ...labels } : labels} />;
}

type PickerProps = Omit<Props, 'field'> & NonNullable<Field['refersTo']> & { label: string; required: boolean };

/** Offers every record of another collection. It is left out if it is optional and there is nothing to choose. */
function RecordPicker({ bot, collection, by, ...props }: PickerProps) {
  const list = useList('GET records/:bot/:collection', { bot, collection, limit: 200 }, { everyMs: false });
  const { data: records = [], hasNextPage, isFetching, isError, fetchNextPage } = list;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  if (records.length === 0 && !props.required && !props.value) return null;

  const options: Record<string, string> = { [props.value]: props.value, '': props.required ? '' : 'None' };
  for (const { id, fields, line } of records) {
    const name = String(fields['name'] ?? line);
    options[by === 'id' ? id : name] = name;
  }
  return <Select {...props} options={options} />;
}
