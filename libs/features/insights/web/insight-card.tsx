import { useState } from 'react';
import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Badge, Button, Card, confirm, Muted, Row, Text, TextDialog, Time, type Tone } from '#portal/ui';
import { Sources } from './sources';

type Insight = Item<'GET insights'>;

export const STATES: Record<Insight['state'], { label: string; tone: Tone }> = {
  active: { label: 'In use', tone: 'good' },
  disputed: { label: 'Disputed', tone: 'warn' },
  stale: { label: 'Stale', tone: 'plain' },
  retired: { label: 'Retired', tone: 'plain' },
};

const BASES = { owner: 'your word', team: "the team's word", members: "members' word alone" };

export function InsightCard({ insight }: { insight: Insight }) {
  const { id, text, state, shared, scope, tags, bot, basis, confidence, promotedAt } = insight;
  const [open, setOpen] = useState<'edit' | 'sources'>();
  const close = () => setOpen(undefined);
  const edit = useAction('PATCH insights/:id', { done: 'Saved.', onDone: close });
  const share = useAction('POST insights/:id/share', { done: 'Shared with every bot.' });
  const retire = useAction('POST insights/:id/retire', { done: 'Retired. It stays in the archive.' });
  const restore = useAction('POST insights/:id/restore', { done: 'It is in use again.' });
  const remove = useAction('DELETE insights/:id', { done: 'Deleted.' });
  const deleting = { title: 'Delete this insight for good?', text, action: 'Yes, delete', danger: true };
  const sharing = { title: 'Share it with every bot, in every chat?', text, action: 'Share' };

  const changes = (
    <>
      {state === 'active' && !shared && (
        <Button kind="primary" busy={share.busy} onClick={() => confirm(sharing, () => share.run({ id }))}>
          Share
        </Button>
      )}
      <Button onClick={() => setOpen('edit')}>Edit</Button>
      {state === 'active' ? (
        <Button busy={retire.busy} onClick={() => retire.run({ id })}>
          Retire
        </Button>
      ) : (
        <Button busy={restore.busy} onClick={() => restore.run({ id })}>
          Restore
        </Button>
      )}
    </>
  );

  return (
    <Card
      actions={
        <>
          {state === 'disputed' ? <Link href="/approvals">Settle it</Link> : changes}
          <Button kind="quiet" onClick={() => setOpen('sources')}>
            Sources
          </Button>
          <Button kind="quiet" busy={remove.busy} onClick={() => confirm(deleting, () => remove.run({ id }))}>
            Delete
          </Button>
        </>
      }
    >
      <Text>{text}</Text>
      <Row>
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        <Muted>
          For {scope} · learned by {bot} on {BASES[basis]}, {Math.round(confidence * 100)}% sure ·{' '}
          <Time at={promotedAt} />
          {tags.length > 0 && ` · ${tags.join(', ')}`}
        </Muted>
      </Row>
      {open === 'sources' && <Sources id={id} onClose={close} />}
      {open === 'edit' && (
        <TextDialog
          title="Edit the insight"
          label="Text"
          initial={text}
          action="Save"
          busy={edit.busy}
          onSubmit={(changed, basedOn) => edit.run({ id, text: changed, basedOn })}
          onClose={close}
        />
      )}
    </Card>
  );
}
