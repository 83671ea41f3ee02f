import type { ReactNode } from 'react';
import type { Item } from '#portal/api';
import { Card, List, Muted, Notice, Text, Time } from '#portal/ui';

const EVENTS: Record<string, string> = {
  approve: 'Approved',
  reject: 'Rejected',
  edit: 'Edited',
  retry: 'Retried',
  expire: 'Expired',
  succeed: 'Carried out',
  fail: 'Failed',
  correct: 'Correction',
  retract: 'Retraction',
};
const WAYS: Record<string, string> = {
  tap: 'with a button',
  command: 'in a chat',
  admin: 'in the portal or API',
  card: 'after a record changed',
};

export function AuditLog({ empty }: { empty: ReactNode }) {
  return (
    <List route="GET audit" input={{}} keyOf={({ event, id }) => `${event} ${id}`} empty={empty}>
      {(entry) => <EntryCard entry={entry} />}
    </List>
  );
}

function EntryCard({ entry }: { entry: Item<'GET audit'> }) {
  const { event, title, actorName, via, note, before, after, postId, at } = entry;
  return (
    <Card
      title={[EVENTS[event] ?? event, via !== 'job' && `by ${actorName}`, WAYS[via]].filter(Boolean).join(' ')}
      aside={
        <Muted>
          <Time at={at} />
        </Muted>
      }
    >
      <Text>{title}</Text>
      {note && (postId ? <Notice tone="bad">{note}</Notice> : <Text quoted>{note}</Text>)}
      <Wording label="Before" text={before} />
      <Wording label="After" text={after} />
    </Card>
  );
}

function Wording({ label, text }: { label: string; text: string | null }) {
  if (text === null) return null;
  return (
    <div>
      <Muted>{label}</Muted>
      <Text quoted>{text}</Text>
    </div>
  );
}
