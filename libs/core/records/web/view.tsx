import './records.css';
import { Plus, Table2 } from 'lucide-react';
import { useState } from 'react';
import { useApi } from '#portal/api';
import { Button, Empty, List, Loaded, Muted, Page, Select, Text, useParam, words } from '#portal/ui';
import { Files } from './files';
import { LatestImport } from './latest-import';
import { type Collection, RecordForm, type StoredRecord } from './record-form';

const keyOf = ({ bot, collection }: Collection) => `${bot}/${collection}`;

export default function RecordsPage() {
  const tables = useApi('GET records', {}, { everyMs: false });
  const [chosen, choose] = useParam('table', '');
  return (
    <Loaded query={tables}>
      {({ items }) => {
        const table = items.find((item) => keyOf(item) === chosen) ?? items[0];
        if (table) return <Records table={table} all={items} choose={choose} />;
        return (
          <Page title="Records">
            <Empty icon={Table2} title="No bot keeps records">
              List a skill such as <code>board</code> in a bot's <code>triggers.yaml</code>.
            </Empty>
          </Page>
        );
      }}
    </Loaded>
  );
}

function Records({ table, all, choose }: { table: Collection; all: Collection[]; choose: (key: string) => void }) {
  const [editing, setEditing] = useState<StoredRecord | 'new'>();
  const { bot, collection, noun } = table;
  const heading = useApi('GET records/:bot/:collection', { bot, collection, limit: 1 }).data?.heading;
  const options = Object.fromEntries(all.map((item) => [keyOf(item), `${item.bot}: ${words(item.collection)}`]));

  return (
    <Page
      title="Records"
      intro={`${bot} reads these out ${table.private ? 'only in team groups, and to you' : 'in any of its groups'}.`}
      actions={
        <>
          <Button kind="primary" icon={Plus} onClick={() => setEditing('new')}>
            New {noun}
          </Button>
          <Files table={table} />
        </>
      }
    >
      <Select bare label="Collection" options={options} value={keyOf(table)} onChange={choose} />
      {heading && <Text quoted>{heading}</Text>}
      <LatestImport table={table} />
      {/* The key clears the previous table's rows, so that they cannot be opened in this table's form. */}
      <List
        key={keyOf(table)}
        route="GET records/:bot/:collection"
        input={{ bot, collection }}
        search={`Search ${collection}`}
        keyOf={({ id }) => id}
        empty={
          <Empty icon={Table2} title={`No ${noun} yet`}>
            Add one, or import a sheet with these columns: {table.fields.map(({ name }) => name).join(', ')}.
          </Empty>
        }
      >
        {(record) => (
          <button type="button" className="card record" data-open={record.open} onClick={() => setEditing(record)}>
            <Muted>#{record.id}</Muted>
            <span dir="auto">{record.line}</span>
          </button>
        )}
      </List>
      {editing && (
        <RecordForm
          table={table}
          record={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Page>
  );
}
