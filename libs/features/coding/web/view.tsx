import './tasks.css';
import { GitPullRequest } from 'lucide-react';
import { Link, useRoute } from 'wouter';
import { Empty, formatUsd, List, Muted, Page, Row, Time } from '#portal/ui';
import { StateBadge } from './state';
import { TaskPage } from './task-page';

export default function TasksPage() {
  const [isTask, params] = useRoute('/tasks/:id');
  if (isTask) return <TaskPage id={Number(params.id)} />;

  const empty = (
    <Empty icon={GitPullRequest} title="No coding tasks yet">
      Set <code>DEVZ_REPO</code> and <code>GITHUB_TOKEN</code>, then send the coding bot <code>/spawn</code> and a task.
    </Empty>
  );
  return (
    <Page title="Coding tasks" intro="What the coding agent was asked to do, what it did, and what it cost.">
      <List route="GET coding/tasks" input={{ limit: 30 }} keyOf={({ id }) => id} empty={empty}>
        {({ id, title, requester, prNumber, costUsd, createdAt, ...progress }) => (
          <Link href={`/tasks/${id}`} className="card">
            <Row spread>
              <strong dir="auto">{title}</strong>
              <StateBadge {...progress} />
            </Row>
            <Muted>
              {[`Task ${id}`, prNumber && `PR #${prNumber}`, requester, formatUsd(costUsd)].filter(Boolean).join(' · ')}
              {' · '}
              <Time at={createdAt} />
            </Muted>
          </Link>
        )}
      </List>
    </Page>
  );
}
