import { type Output, useAction, useApi } from '#portal/api';
import { Button, Card, confirm, ExternalLink, Facts, formatUsd, Loaded, Muted, Page, Text, Time } from '#portal/ui';
import { canCancel, StateBadge } from './state';

type Run = Output<'GET coding/tasks/:id'>['runs'][number];

export function TaskPage({ id }: { id: number }) {
  const query = useApi('GET coding/tasks/:id', { id }, { everyMs: 2000 });
  return (
    <Page title={`Task ${id}`} back={{ href: '/tasks', label: 'Coding tasks' }}>
      <Loaded query={query}>
        {({ title, state, repo, branch, prNumber, prUrl, costUsd, runs, ...task }) => (
          <>
            <Card
              title={title}
              aside={<StateBadge {...task} state={state} />}
              actions={canCancel(state) && <Stop id={id} />}
            >
              <Facts
                of={{
                  'Pull request': prUrl && <ExternalLink href={prUrl}>#{prNumber}</ExternalLink>,
                  Cost: formatUsd(costUsd),
                  Repository: repo,
                  Branch: branch,
                }}
              />
            </Card>
            {runs.map((run, index) => (
              <RunCard key={run.id} run={run} number={index + 1} isLatest={index === runs.length - 1} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Stop({ id }: { id: number }) {
  const cancel = useAction('POST coding/tasks/:id/cancel', { done: ({ message }) => message });
  const question = { title: `Stop task ${id}?`, text: 'Its work is thrown away.', action: 'Stop it', danger: true };
  return (
    <Button kind="danger" busy={cancel.busy} onClick={() => confirm(question, () => cancel.run({ id }))}>
      Stop
    </Button>
  );
}

function RunCard({ run, number, isLatest }: { run: Run; number: number; isLatest: boolean }) {
  return (
    <Card title={`Run ${number}`} aside={<StateBadge {...run} state={run.status} />}>
      <Muted>
        {run.requesterName} · {formatUsd(run.costUsd)} · <Time at={run.createdAt} />
      </Muted>
      <Text quoted>{run.request}</Text>
      <Text>{run.note}</Text>
      {run.summary && (
        <div>
          <Muted>The agent's summary</Muted>
          <Text>{run.summary}</Text>
        </div>
      )}
      {run.files.length > 0 && <Muted>Changed: {run.files.join(', ')}</Muted>}
      {run.log.length > 0 && (
        <details className="task-log" open={isLatest}>
          <summary>Log</summary>
          <ol>
            {run.log.map((entry, index) => (
              <li key={index}>{entry}</li>
            ))}
          </ol>
        </details>
      )}
    </Card>
  );
}
