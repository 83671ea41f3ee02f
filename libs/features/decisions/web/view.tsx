import { CheckCheck, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '#portal/api';
import { Empty, List, Page, Tabs, useParam } from '#portal/ui';
import { ApprovalCard } from './approval-card';
import { AuditLog } from './audit-log';
import { Away } from './away';

const VIEWS = { waiting: 'Waiting', all: 'All', audit: 'Audit log' };

export default function ApprovalsPage() {
  const [view, setView] = useParam<keyof typeof VIEWS>('view', 'waiting');
  return (
    <Page title="Approvals" intro="Nothing here happens until you say so." actions={<Away />}>
      <Tabs label="Show" options={VIEWS} value={view} onChange={setView} />
      {view === 'waiting' && <Waiting />}
      {view === 'all' && <Approvals empty={NOTHING_YET} />}
      {view === 'audit' && <AuditLog empty={NOTHING_YET} />}
    </Page>
  );
}

const NOTHING_YET = (
  <Empty icon={ScrollText} title="No decisions yet">
    Switch on “Approve every post” on a bot's tile to read its posts before they go out.
  </Empty>
);

function Approvals({ status, empty }: { status?: 'pending' | 'approved' | 'failed'; empty?: ReactNode }) {
  return (
    <List route="GET approvals" input={{ status }} keyOf={({ id }) => id} empty={empty}>
      {(approval) => <ApprovalCard approval={approval} />}
    </List>
  );
}

/** Lists what needs the owner, failed actions first, and then what is approved and has not happened yet. */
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
      <Approvals status="approved" />
    </>
  );
}
