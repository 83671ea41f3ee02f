import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { type Item, useAction } from '#portal/api';
import { Button, confirm, Dialog, Form, formatTime, Row, Select, Switch, TextArea, TextField, words } from '#portal/ui';

export type Collection = Item<'GET records'>;
export type StoredRecord = Item<'GET records/:bot/:collection'>;
type Field = Collection['fields'][number];

const EXAMPLES: Partial<Record<Field['kind'], string>> = {
  day: 'Oct 3, or 2027-10-03',
  time: 'Friday 8pm, or 2027-10-03 20:00',
  money: '$8,200',
  link: 'https://',
};

function textOf({ name, kind, fallback }: Field, record?: StoredRecord): string {
  const text = String((record ? record.fields[name] : fallback) ?? '');
  return kind === 'time' && text ? formatTime(text) : text;
}

/** One form for every collection. The server parses the fields as it does in a chat, and a toast shows the result. */
export function RecordForm({
  table,
  record,
  onClose,
}: {
  table: Collection;
  record?: StoredRecord;
  onClose: () => void;
}) {
  const { bot, collection, noun } = table;
  const [typed, setTyped] = useState<Record<string, string>>({});
  const saved = { done: ({ id, line }: StoredRecord) => `Saved #${id} ${line}`, onDone: onClose };
  const add = useAction('POST records/:bot/:collection', saved);
  const change = useAction('PATCH records/:bot/:collection/:id', saved);
  const remove = useAction('DELETE records/:bot/:collection/:id', { done: 'Removed.', onDone: onClose });

  const save = () =>
    record
      ? change.run({ bot, collection, id: record.id, version: record.version, fields: typed })
      : add.run({ bot, collection, fields: typed });
  const askToRemove = ({ id, line }: StoredRecord) =>
    confirm({ title: `Remove this ${noun}?`, text: line, action: 'Remove', danger: true }, () =>
      remove.run({ bot, collection, id }),
    );

  return (
    <Dialog title={record ? `${words(noun)} #${record.id}` : `New ${noun}`} onClose={onClose}>
      <Form onSubmit={save}>
        {table.fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            value={typed[field.name] ?? textOf(field, record)}
            onChange={(text) => setTyped({ ...typed, [field.name]: text })}
          />
        ))}
        <Row spread>
          <Button type="submit" kind="primary" busy={add.busy || change.busy}>
            Save
          </Button>
          {record && (
            <Button kind="quiet" icon={Trash2} busy={remove.busy} onClick={() => askToRemove(record)}>
              Remove
            </Button>
          )}
        </Row>
      </Form>
    </Dialog>
  );
}

function FieldInput({ field, value, onChange }: { field: Field; value: string; onChange: (text: string) => void }) {
  const { name, kind, required, fallback, choices } = field;
  const props = { label: words(name), required, value, onChange };
  if (kind === 'flag')
    return <Switch label={props.label} value={value === 'true'} onChange={(on) => onChange(String(on))} />;
  if (kind === 'notes') return <TextArea {...props} rows={3} />;
  if (!choices) return <TextField {...props} placeholder={EXAMPLES[kind]} />;
  const labels = Object.fromEntries(choices.map((choice) => [choice, words(choice)]));
  return <Select {...props} options={fallback === null ? { '': '', ...labels } : labels} />;
}
