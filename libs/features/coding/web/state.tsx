import type { Item } from '#portal/api';
import { Badge, Row, type Tone, words } from '#portal/ui';

type State = Item<'GET coding/tasks'>['state'];

const TONES: Record<State, Tone> = {
  queued: 'info',
  running: 'info',
  awaiting_approval: 'warn',
  publishing: 'info',
  shipped: 'good',
  unchanged: 'plain',
  failed: 'bad',
  cancelled: 'plain',
  open: 'warn',
  merged: 'good',
  closed: 'plain',
};

export const canCancel = (state: State) => ['queued', 'running', 'awaiting_approval'].includes(state);

type Progress = Pick<Item<'GET coding/tasks'>, 'state' | 'testsPassed' | 'stoppedBy'>;

/** Work that failed its tests or was cut short is pushed too, but is never called shipped. */
export function StateBadge({ state, testsPassed, stoppedBy }: Progress) {
  const hasFailed = testsPassed === false;
  const isUnfinished = stoppedBy !== null && (state === 'shipped' || state === 'open');
  return (
    <Row>
      {!(state === 'shipped' && (hasFailed || isUnfinished)) && <Badge tone={TONES[state]}>{words(state)}</Badge>}
      {isUnfinished && <Badge tone="warn">Unfinished</Badge>}
      {hasFailed && <Badge tone="bad">Tests failed</Badge>}
    </Row>
  );
}
