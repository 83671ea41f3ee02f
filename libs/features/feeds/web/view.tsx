import { RefreshCw } from 'lucide-react';
import { useAction } from '#portal/api';
import { Button, Page, Tabs, useParam } from '#portal/ui';
import { Items } from './items';
import { Sources } from './sources';

const VIEWS = { items: 'Items', sources: 'Sources' };

export default function FeedsPage() {
  const [view, setView] = useParam<keyof typeof VIEWS>('view', 'items');
  const poll = useAction('POST feeds/polls', { done: 'Reading the feeds now.' });
  const readNow = (
    <Button icon={RefreshCw} busy={poll.busy} onClick={() => poll.run({})}>
      Read now
    </Button>
  );
  return (
    <Page
      title="Feeds"
      intro="What the feeds and the mail brought in, and how much it matters to each brand."
      actions={readNow}
    >
      <Tabs label="Show" options={VIEWS} value={view} onChange={setView} />
      {view === 'items' ? <Items /> : <Sources />}
    </Page>
  );
}
