import { CheckCheck, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '#portal/api';
import { Card, Empty, List, Muted, Page, Tabs, Text, Time, useParam } from '#portal/ui';
import { ApprovalCard } from './approval-card';
import { Away } from './away';

const VIEWS = { waiting: 'Waiting', all: 'All', audit: 'Audit log' };

export default function ApprovalsPage() {
  const [view, setView] = useParam<keyof typeof VIEWS>('view', 'waiting');
  return (
    <Page title="Approvals" intro="Nothing here happens until you say so." actions={<Away />}>
      <Tabs label="Show" options={VIEWS} value={view} onChange={setView} />
      {view === 'waiting' && <Waiting />}
      {view === 'all' && <Approvals empty={NOTHING_YET} />}
      {view === 'audit' && <AuditLog />}
    </Page>
  );
}

const NOTHING_YET = (
  <Empty icon={ScrollText} title="No decisions yet">
    Switch on “Approve every post” on a bot's tile to read its posts before they go out.
  </Empty>
);

function Approvals({ status, empty }: { status?: 'pending' | 'failed'; empty?: ReactNode }) {
  return (
    <List route="GET approvals" input={{ status }} keyOf={({ id }) => id} empty={empty}>
      {(approval) => <ApprovalCard approval={approval} />}
    </List>
  );
}

/** Lists pending approvals, and approved ones whose action failed, because both need the owner. */
function Waiting() {
  const hasFailures = useApi('GET approvals', { status: 'failed', limit: 1 }).data?.items.length === 1;
  const allClear = (
    <Empty icon={CheckCheck} title="Nothing is waiting for you">
      Drafts, merges and contributions arrive here and as cards on Telegram. Decide in either place.
    </Empty>
  );
  return (
    <>
      {hasFailures && <Approvals status="failed" />}
      <Approvals status="pending" empty={!hasFailures && allClear} />
    </>
  );
}

const EVENTS: Record<string, string> = {
  approve: 'Approved',
  reject: 'Rejected',
  edit: 'Edited',
  retry: 'Retried',
  expire: 'Expired',
  succeed: 'Carried out',
  fail: 'Failed',
};
const WAYS: Record<string, string> = { tap: 'with a button', command: 'in a chat', admin: 'in the portal or API' };

function AuditLog() {
  return (
    <List route="GET audit" input={{}} keyOf={({ id }) => id} empty={NOTHING_YET}>
      {({ event, title, actorName, via, note, at }) => (
        <Card
          title={[EVENTS[event] ?? event, via !== 'job' && `by ${actorName}`, WAYS[via]].filter(Boolean).join(' ')}
          aside={
            <Muted>
              <Time at={at} />
            </Muted>
          }
        >
          <Text>{title}</Text>
          {note && <Text quoted>{note}</Text>}
        </Card>
      )}
    </List>
  );
}
