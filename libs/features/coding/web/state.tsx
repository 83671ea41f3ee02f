import type { Item } from '#portal/api';
import { Badge, type Tone, words } from '#portal/ui';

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

export const StateBadge = ({ state }: { state: State }) => <Badge tone={TONES[state]}>{words(state)}</Badge>;
