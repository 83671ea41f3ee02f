import { Undo2 } from 'lucide-react';
import { useAction, useApi } from '#portal/api';
import { Button, confirm, Muted, Row, Time } from '#portal/ui';
import type { Collection } from './record-form';

/** The latest import, with its Undo. Once it is undone, the one before it takes its place. */
export function LatestImport({ table: { bot, collection } }: { table: Collection }) {
  const [latest] = useApi('GET records/:bot/:collection/imports', { bot, collection }).data?.items ?? [];
  const undo = useAction('POST records/:bot/:collection/imports/:id/undo', { done: ({ summary }) => summary });
  if (!latest) return null;

  const { id, file, by, at, counts } = latest;
  const text =
    'The records that it added are removed, and those that it changed get their earlier values. Any that were changed since stay as they are.';
  const ask = () =>
    confirm({ title: `Undo the import of ${file}?`, text, action: 'Undo it', danger: true }, () =>
      undo.run({ bot, collection, id }),
    );
  return (
    <Row spread>
      <Muted>
        {file}, imported by {by} <Time at={at} />: {counts}.
      </Muted>
      <Button kind="quiet" icon={Undo2} busy={undo.busy} onClick={ask}>
        Undo import
      </Button>
    </Row>
  );
}
