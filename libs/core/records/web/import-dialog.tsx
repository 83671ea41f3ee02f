import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { call, useAction } from '#portal/api';
import { Button, Dialog, Muted, Notice, plural } from '#portal/ui';
import { type Choices, ImportChoices, type Report } from './import-choices';
import type { Collection } from './record-form';

export interface PickedFile {
  name: string;
  base64: string;
}

const ROUTE = 'POST records/:bot/:collection/import';

/** Shows what importing the file would do, lets the owner change that, and then does exactly what it showed. */
export function ImportDialog({ table, file, onClose }: { table: Collection; file: PickedFile; onClose: () => void }) {
  const [choices, setChoices] = useState<Choices>({});
  const input = { bot: table.bot, collection: table.collection, ...file, ...choices };
  const [isSent, setSent] = useState(false);
  const preview = useQuery({
    queryKey: [ROUTE, useId(), choices],
    queryFn: () => call(ROUTE, { ...input, preview: true }),
    placeholderData: keepPreviousData,
    enabled: !isSent,
    refetchInterval: false,
    refetchOnWindowFocus: false,
    retry: false,
    gcTime: 0,
  });
  const apply = useAction(ROUTE, { done: ({ summary }) => summary.split('\n')[0] ?? '', onDone: onClose });
  const report = preview.data;
  const writes = report ? report.added.count + report.changed.count : 0;

  function send({ digest }: Report) {
    setSent(true);
    apply.run({ ...input, expect: digest }, { onError: () => setSent(false) });
  }

  return (
    <Dialog title={`Import ${file.name}`} onClose={onClose}>
      {preview.error && <Notice tone="bad">{preview.error.message}</Notice>}
      {preview.isPending && <Muted>Reading the file…</Muted>}
      {report && (
        <>
          <ImportChoices table={table} report={report} choices={choices} onChange={setChoices} />
          {report.notes.length > 0 && (
            <Notice>
              {report.notes.map((note) => (
                <div key={note}>{note}</div>
              ))}
            </Notice>
          )}
          <Rows title="Problems" of={report.problems} />
          <Rows title="To add" of={report.added} />
          <Rows title="To change" of={report.changed} />
          <Rows title="Skipped" of={report.skipped} />
          {report.unchanged > 0 && <Muted>Already there: {plural(report.unchanged, 'row')}.</Muted>}
          <Button
            kind="primary"
            busy={apply.busy}
            disabled={!report.ready || writes === 0 || preview.isFetching || preview.isError}
            onClick={() => send(report)}
          >
            {report.ready && writes === 0 ? 'Nothing to import' : `Import ${plural(writes, 'row')}`}
          </Button>
        </>
      )}
    </Dialog>
  );
}

function Rows({ title, of: { count, first } }: { title: string; of: Report['added'] }) {
  if (count === 0) return null;
  return (
    <section className="import-rows" aria-label={title}>
      <h3>
        {title} ({count})
      </h3>
      <ul>
        {first.map(({ row, text }) => (
          <li key={`${row} ${text}`}>
            {row > 0 && <Muted>Row {row}</Muted>} <span dir="auto">{text}</span>
          </li>
        ))}
        {count > first.length && <li>…and {count - first.length} more.</li>}
      </ul>
    </section>
  );
}
