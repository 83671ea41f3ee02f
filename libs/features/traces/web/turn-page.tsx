import { RotateCw } from 'lucide-react';
import { Link } from 'wouter';
import { type Item, useAction, useApi } from '#portal/api';
import {
  Button,
  Card,
  Facts,
  formatTime,
  formatUsd,
  Loaded,
  Muted,
  Notice,
  OutcomeBadge,
  OUTCOMES,
  Page,
  Row,
  Text,
  words,
} from '#portal/ui';
import { placeOf } from './place';
import { PostCard } from './post-card';

type Turn = Item<'GET turns'>;

const STAGES: Record<string, string> = {
  classifier: 'Screening',
  responder: 'Writing',
  guardrail: 'Checking',
  egress: 'Delivery',
};

/** A turn has no text if it was a tap or a photo, or came from a group that is not allowed. */
export const wordsOf = ({ text }: Turn) => text || '(no text)';

export const nameOf = ({ userName, surname }: Turn) => [userName, surname].filter(Boolean).join(' ');

export function Replay({ id }: { id: number }) {
  const replay = useAction('POST failed-work/:id/replay', { done: 'Trying it again.' });
  return (
    <Button kind="primary" icon={RotateCw} busy={replay.busy} onClick={() => replay.run({ id })}>
      Replay
    </Button>
  );
}

export function TurnPage({ id }: { id: string }) {
  const query = useApi('GET turns/:id', { id }, { everyMs: 2000 });
  return (
    <Page title="What happened" back={{ href: '/turns', label: 'Activity' }}>
      <Loaded query={query}>
        {(turn) => (
          <>
            <Card
              title={nameOf(turn)}
              aside={<OutcomeBadge outcome={turn.outcome} />}
              actions={
                <>
                  {turn.failedWorkId !== null && <Replay id={turn.failedWorkId} />}
                  {turn.text && <Link href={`/test-cases/from/${id}`}>Keep as a test case</Link>}
                </>
              }
            >
              <Text quoted>{wordsOf(turn)}</Text>
              <Notice tone={OUTCOMES[turn.outcome].tone}>{OUTCOMES[turn.outcome].meaning}</Notice>
              <Facts
                of={{
                  To: turn.bot,
                  In: placeOf(turn.chat),
                  Topic: turn.topic || undefined,
                  When: formatTime(turn.createdAt),
                  Cost: formatUsd(turn.costUsd),
                  Handle: turn.handle && `@${turn.handle}`,
                  'User id': turn.userId || 'anonymous',
                }}
              />
            </Card>
            <Card title="Step by step">
              <Trace steps={turn.trace} />
            </Card>
            {turn.posts.map((post) => (
              <PostCard key={post.id} post={post} />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Trace({ steps }: { steps: Turn['trace'] }) {
  if (steps.length === 0) return <Muted>No service has finished with it yet.</Muted>;
  return (
    <ol className="trace">
      {steps.map(({ stage, verdict, reason, drafts, ms, costUsd }, index) => (
        <li key={index}>
          <Row spread>
            <strong>
              {STAGES[stage] ?? words(stage)}: {verdict.replaceAll('_', ' ')}
            </strong>
            <Muted>
              {ms} ms{costUsd > 0 && ` · ${formatUsd(costUsd)}`}
            </Muted>
          </Row>
          {reason && <Text>{reason}</Text>}
          {drafts?.map((draft, attempt) => (
            <div key={attempt}>
              <Muted>Draft {attempt + 1}, not posted</Muted>
              <Text quoted>{draft}</Text>
            </div>
          ))}
        </li>
      ))}
    </ol>
  );
}
