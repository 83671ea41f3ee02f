import { History } from 'lucide-react';
import { useState } from 'react';
import { type Item, type Output, useAction, useApi } from '#portal/api';
import { Badge, Button, Card, confirm, Dialog, Loaded, Muted, Notice, Text, Time, type Tone, words } from '#portal/ui';
import { Decisions, isDecidable } from './decisions';

export type Entry = Item<'GET contributions'>;
type Details = Output<'GET contributions/:id'>;

export const STATUSES: Record<Entry['status'], { label: string; tone: Tone }> = {
  pending: { label: 'Pending', tone: 'warn' },
  held: { label: 'Held', tone: 'info' },
  canonical: { label: 'In the graph', tone: 'good' },
  superseded: { label: 'Superseded', tone: 'plain' },
  rejected: { label: 'Rejected', tone: 'bad' },
  retracted: { label: 'Retracted', tone: 'bad' },
  archived: { label: 'Archived', tone: 'plain' },
};

interface Props {
  entry: Entry;
  isChosen: boolean;
  onChoose: (isChosen: boolean) => void;
  onDecided: (ids: number[]) => void;
}

export function EntryCard({ entry, isChosen, onChoose, onDecided }: Props) {
  const { id, type, status, text, author, quoting, source, reason } = entry;
  const [isOpen, setOpen] = useState(false);
  const details = useApi('GET contributions/:id', { id }, { everyMs: false, enabled: isOpen || status === 'pending' });
  const title = (
    <label className="choice">
      {isDecidable(entry) && (
        <input type="checkbox" checked={isChosen} onChange={({ target }) => onChoose(target.checked)} />
      )}
      {`${words(type)} #${id}`}
    </label>
  );
  const actions = (
    <>
      <Decisions entries={[entry]} onDecided={onDecided} />
      <Button kind="quiet" icon={History} onClick={() => setOpen(true)}>
        More
      </Button>
    </>
  );

  return (
    <Card title={title} aside={<Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>} actions={actions}>
      <Text quoted>{text || '(erased)'}</Text>
      {reason && <Notice tone="plain">{reason}</Notice>}
      <Muted>
        {author.name}
        {quoting && `, quoting ${quoting}`} · via {source} · <Time at={entry.submittedAt} />
      </Muted>
      {status === 'pending' && details.data && <Dossier {...details.data} />}
      {isOpen && (
        <Dialog title={`#${id} by ${author.name}`} onClose={() => setOpen(false)}>
          <Loaded query={details}>{(known) => <Past {...known} />}</Loaded>
        </Dialog>
      )}
    </Card>
  );
}

function TrackRecord({ author, record: { tier, approved, turnedDown, pending, respect } }: Details) {
  const facts = [words(tier), `${approved} approved`, `${turnedDown} turned down`, `${pending} pending`];
  if (respect !== null) facts.push(`${respect} Respect`);
  if (author.fid) facts.push(`FID ${author.fid}`);
  return <Muted>{facts.join(' · ')}</Muted>;
}

function Dossier(details: Details) {
  return (
    <>
      <TrackRecord {...details} />
      {details.personalData && <Notice tone="warn">It seems to hold {details.personalData}.</Notice>}
      {details.similar.map(({ id, author, text }) => (
        <Notice key={id}>
          <strong>{`Similar: #${id} by ${author.name}`}</strong>
          <Text>{text}</Text>
        </Notice>
      ))}
    </>
  );
}

function Past(details: Details) {
  const { author, record, history, episodes } = details;
  const revoke = useAction('POST authors/:id/revoke', {
    done: ({ name, retracted, rejected }) => `Revoked ${name}: ${retracted} retracted, ${rejected} rejected.`,
  });
  const reinstate = useAction('POST authors/:id/reinstate', { done: 'They may contribute again.' });
  const text = 'All that they contributed is retracted or rejected, for good, and they can contribute no more.';
  const askToRevoke = () =>
    confirm({ title: `Revoke ${author.name}?`, text, action: 'Yes, revoke', danger: true }, () =>
      revoke.run({ id: author.id }),
    );

  return (
    <>
      {history.map(({ status, by, note, at }, index) => (
        <div key={index}>
          <Text>{`${STATUSES[status].label}, by ${by}${note ? `: ${note}` : ''}`}</Text>
          <Muted>
            <Time at={at} />
          </Muted>
        </div>
      ))}
      {episodes.map(({ id, kind, status }) => (
        <Muted key={id}>{`Bonfire ${kind}: ${status}`}</Muted>
      ))}
      <TrackRecord {...details} />
      {record.tier === 'revoked' && (
        <Button onClick={() => reinstate.run({ id: author.id })}>Reinstate the author</Button>
      )}
      {(record.tier === 'newcomer' || record.tier === 'trusted') && (
        <Button kind="danger" busy={revoke.busy} onClick={askToRevoke}>
          Revoke the author
        </Button>
      )}
    </>
  );
}
