import { CheckCheck, Library } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty, List, Page, Select, Tabs, useParam } from '#portal/ui';
import { BulkBar } from './bulk-bar';
import { type Entry, EntryCard, STATUSES } from './entry-card';
import { Problems } from './problems';

const VIEWS = { pending: 'Pending', canonical: 'Graph', all: 'All', problems: 'Problems' };
const PAGE = 25;

export default function KnowledgePage() {
  const [view, setView] = useParam<keyof typeof VIEWS>('view', 'pending');
  const [status, setStatus] = useParam<Entry['status'] | ''>('status', '');
  const labels = Object.fromEntries(Object.entries(STATUSES).map(([name, { label }]) => [name, label]));
  const filter = (
    <Select bare label="Status" options={{ '': 'Any status', ...labels }} value={status} onChange={setStatus} />
  );

  return (
    <Page title="Knowledge" intro="Anyone contributes. The bots answer only from what is in the graph.">
      <Tabs label="Show" options={VIEWS} value={view} onChange={setView} />
      {view === 'problems' && <Problems />}
      {view === 'all' && <Entries status={status || undefined} filters={filter} />}
      {(view === 'pending' || view === 'canonical') && <Entries key={view} status={view} />}
    </Page>
  );
}

function Entries({ status, filters }: { status?: Entry['status']; filters?: ReactNode }) {
  // A number names one entry, whichever tab is open.
  const [q] = useParam('q', '');
  const isNumber = /^#\d+$/.test(q.trim());
  const [chosen, setChosen] = useState<number[]>([]);
  // A promotion is a job, so an approved entry is still listed as pending for a moment.
  const [decided, setDecided] = useState<number[]>([]);
  const isShown = (entry: Entry) => entry.status !== 'pending' || !decided.includes(entry.id);
  const onDecided = (ids: number[]) => {
    setDecided((earlier) => [...earlier, ...ids]);
    setChosen((earlier) => earlier.filter((id) => !ids.includes(id)));
  };
  const empty = (
    <Empty
      icon={status === 'pending' ? CheckCheck : Library}
      title={status === 'pending' ? 'Nothing is pending' : 'Nothing here yet'}
    >
      Members send any bot <code>/contribute</code>, or use the web form or their agents.
    </Empty>
  );

  return (
    <List
      route="GET contributions"
      input={{ status: isNumber ? undefined : status, limit: PAGE }}
      search="Search the text, an author or a #number"
      filters={filters}
      above={(entries) => <BulkBar entries={entries.filter(isShown)} {...{ chosen, setChosen, onDecided }} />}
      keyOf={({ id }) => id}
      empty={empty}
    >
      {(entry) =>
        isShown(entry) && (
          <EntryCard
            entry={entry}
            isChosen={chosen.includes(entry.id)}
            onChoose={(isChosen) =>
              setChosen(isChosen ? [...chosen, entry.id] : chosen.filter((id) => id !== entry.id))
            }
            onDecided={onDecided}
          />
        )
      }
    </List>
  );
}
