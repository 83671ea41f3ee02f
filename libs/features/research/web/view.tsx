import { BookOpen } from 'lucide-react';
import { Link, useRoute } from 'wouter';
import { type Item, useApi } from '#portal/api';
import {
  Badge,
  Card,
  Empty,
  ExternalLink,
  List,
  Loaded,
  Muted,
  Notice,
  Page,
  plural,
  Text,
  Time,
  type Tone,
  words,
} from '#portal/ui';

type Run = Item<'GET research'>;

const TONES: Record<Run['status'], Tone> = {
  requested: 'warn',
  proposed: 'warn',
  running: 'info',
  done: 'good',
  failed: 'bad',
  declined: 'plain',
};

export default function ResearchPage() {
  const [isRun, params] = useRoute('/research/:id');
  if (isRun) return <Report id={params.id} />;
  const empty = (
    <Empty icon={BookOpen} title="No research yet">
      Send <code>/research</code> and a topic in a group, or in the <Link href="/playground">playground</Link>.
    </Empty>
  );
  return (
    <Page title="Research" intro="Every report that was asked for, and what became of it.">
      <List route="GET research" input={{}} keyOf={({ id }) => id} empty={empty}>
        {(run) => <RunCard run={run} />}
      </List>
    </Page>
  );
}

function RunCard({ run }: { run: Run }) {
  const { id, status, number, sources, pullUrl } = run;
  return (
    <Card
      title={number === null ? run.subject : `${number}. ${run.title}`}
      aside={<Badge tone={TONES[status]}>{words(status)}</Badge>}
      actions={
        <>
          {sources !== null && <Link href={`/research/${id}`}>Read it ({plural(sources, 'source')})</Link>}
          {pullUrl && <ExternalLink href={pullUrl}>Pull request</ExternalLink>}
          {TONES[status] === 'warn' && <Link href="/approvals">Decide</Link>}
        </>
      }
    >
      <Muted>
        {run.isUpdate ? 'An update, for' : 'For'} {run.askerName} · <Time at={run.createdAt} />
      </Muted>
      {run.error && <Notice tone="bad">{run.error}</Notice>}
    </Card>
  );
}

function Report({ id }: { id: string }) {
  const run = useApi('GET research/:id', { id }, { everyMs: false });
  return (
    <Page title={run.data?.title ?? 'Report'} back={{ href: '/research', label: 'Research' }}>
      <Loaded query={run}>{({ report }) => <Text quoted>{report}</Text>}</Loaded>
    </Page>
  );
}
