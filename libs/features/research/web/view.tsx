import { BookOpen } from 'lucide-react';
import { Link, useRoute } from 'wouter';
import { type Item, useApi } from '#portal/api';
import {
  Badge,
  Card,
  Empty,
  ExternalLink,
  formatUsd,
  List,
  Loaded,
  Muted,
  Notice,
  Page,
  plural,
  Time,
  type Tone,
  words,
} from '#portal/ui';
import { Markdown } from './markdown';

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
      title={number === null ? run.subject : `${number}. ${run.title ?? (run.subject || '(erased)')}`}
      aside={<Badge tone={TONES[status]}>{words(status)}</Badge>}
      actions={
        <>
          {sources !== null && <Link href={`/research/${id}`}>Read it ({plural(sources, 'source')})</Link>}
          {pullUrl && <ExternalLink href={pullUrl}>Pull request</ExternalLink>}
          {TONES[status] === 'warn' && <Link href="/approvals">Decide</Link>}
        </>
      }
    >
      <Byline run={run} />
      {run.error && <Notice tone="bad">{run.error}</Notice>}
    </Card>
  );
}

function Byline({ run }: { run: Run }) {
  return (
    <Muted>
      {run.isUpdate ? 'An update, for' : 'For'} {run.askerName} · cost {formatUsd(run.costUsd)} ·{' '}
      <Time at={run.createdAt} />
    </Muted>
  );
}

/** The page's heading is the report's title, and each citation such as [2] becomes a link to that source. */
function forReading(report: string): string {
  const sources = report.slice(report.lastIndexOf('## Sources')).matchAll(/^(\d+)\. .*(<\S+>)$/gm);
  const definitions = [...sources].map(([, number, address]) => `[${number}]: ${address}\n`);
  return `${definitions.join('')}\n${report.replace(/^# .*\n/, '')}`;
}

function Report({ id }: { id: string }) {
  const query = useApi('GET research/:id', { id }, { everyMs: false });
  return (
    <Page title={query.data?.title ?? 'Report'} back={{ href: '/research', label: 'Research' }}>
      <Loaded query={query}>
        {(run) => (
          <Card actions={run.pullUrl && <ExternalLink href={run.pullUrl}>Pull request</ExternalLink>}>
            <Byline run={run} />
            {run.report ? <Markdown text={forReading(run.report)} /> : <Muted>No report is stored for this run.</Muted>}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
