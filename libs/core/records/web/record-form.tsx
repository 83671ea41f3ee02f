import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { type Item, useAction, useApi } from '#portal/api';
import { Button, confirm, Conflict, Dialog, Form, Notice, Row, words } from '#portal/ui';
import { type Field, FieldInput } from './field-input';

export type Collection = Item<'GET records'>;
export type StoredRecord = Item<'GET records/:bot/:collection'>;

interface Props {
  table: Collection;
  record?: StoredRecord;
  onClose: () => void;
}

/** One form for every collection. The server parses the fields as it does in a chat, and a toast shows the result. */
export function RecordForm({ table, record: opened, onClose }: Props) {
  const { bot, collection, noun } = table;
  // The version that the owner has seen. Only what they typed is sent, so other people's fields are left alone.
  const [record, setRecord] = useState(opened);
  const [typed, setTyped] = useState<Record<string, string>>({});
  const saved = { done: ({ id, line }: StoredRecord) => `Saved #${id} ${line}`, onDone: onClose };
  const add = useAction('POST records/:bot/:collection', saved);
  const change = useAction('PATCH records/:bot/:collection/:id', saved);
  const remove = useAction('DELETE records/:bot/:collection/:id', { done: 'Removed.', onDone: onClose });
  const isBusy = add.busy || change.busy || remove.busy;

  const live = useApi('GET records/:bot/:collection', { bot, collection, limit: 1, q: record && `#${record.id}` }).data;
  const [latest] = live?.items ?? [];
  const isRemoved = record && live && !latest;
  const isOutdated = record && latest && latest.version > record.version;
  const textOf = ({ name, fallback }: Field) =>
    typed[name] ?? String((record ? record.fields[name] : (live?.defaults[name] ?? fallback)) ?? '');

  const saveOver = (base: StoredRecord) => {
    setRecord(base);
    const fields = { ...typed };
    // The server keeps the old time when it gets a day alone, but here an empty time means none.
    for (const { name, kind } of table.fields)
      if (kind === 'day' && fields[name] && !fields[name].includes('T')) fields[name] += ' all day';
    change.run({ bot, collection, id: base.id, version: base.version, fields });
  };
  const addNew = () => add.run({ bot, collection, fields: { ...record?.fields, ...typed } });
  const askToRemove = ({ id, line }: StoredRecord) =>
    confirm({ title: `Remove this ${noun}?`, text: line, action: 'Remove', danger: true }, () =>
      remove.run({ bot, collection, id }),
    );

  return (
    <Dialog title={record ? `${words(noun)} #${record.id}` : `New ${noun}`} onClose={onClose}>
      <Form onSubmit={() => (record ? saveOver(record) : addNew())}>
        {table.fields.map((field) => (
          <FieldInput
            key={field.name}
            bot={bot}
            field={field}
            value={textOf(field)}
            onChange={(text) => setTyped({ ...typed, [field.name]: text })}
          />
        ))}
        {isOutdated && !isBusy && (
          <Conflict current={latest.line} action="Apply my changes to it" onProceed={() => saveOver(latest)} />
        )}
        {isRemoved && !isBusy && (
          <Notice tone="warn">
            This was removed while you were typing. <Button onClick={addNew}>Add it as a new {noun}</Button>
          </Notice>
        )}
        <Row spread>
          <Button type="submit" kind="primary" busy={add.busy || change.busy}>
            Save
          </Button>
          {record && !isRemoved && (
            <Button kind="quiet" icon={Trash2} busy={remove.busy} onClick={() => askToRemove(record)}>
              Remove
            </Button>
          )}
        </Row>
      </Form>
    </Dialog>
  );
}
