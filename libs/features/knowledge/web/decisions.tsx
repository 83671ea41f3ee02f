import { Check, Undo2, X } from 'lucide-react';
import { useState } from 'react';
import { type Item, useAction } from '#portal/api';
import { Button, confirm, plural, TextDialog, toast, words } from '#portal/ui';

type Entry = Item<'GET contributions'>;
type Decision = 'approve' | 'reject' | 'retract';

const APPLIES_TO: Record<Decision, Entry['status'][]> = {
  approve: ['pending'],
  reject: ['pending'],
  retract: ['canonical', 'superseded'],
};

export const isDecidable = ({ status }: Entry) => Object.values(APPLIES_TO).flat().includes(status);

/** Buttons for the decisions that these entries allow. Each acts only on the entries that it applies to. */
export function Decisions({ entries, onDecided }: { entries: Entry[]; onDecided: (ids: number[]) => void }) {
  // Keeps the ids from when the dialog opened, so that a refresh cannot change what is being decided.
  const [asking, setAsking] = useState<{ decision: Decision; ids: number[] }>();
  const decide = useAction('POST contributions/decisions', {
    onDone: ({ done, refused }) => {
      setAsking(undefined);
      onDecided(done);
      if (done.length > 0) toast(`${plural(done.length, 'contribution')} decided.`);
      if (refused.length > 0) toast(refused.map(({ id, message }) => `#${id}: ${message}`).join(' '), 'bad');
    },
  });
  const idsFor = (decision: Decision) =>
    entries.filter(({ status }) => APPLIES_TO[decision].includes(status)).map(({ id }) => id);
  const [pending, promoted] = [idsFor('approve'), idsFor('retract')];
  const question = (decision: Decision, ids: number[]) =>
    `${words(decision)} ${ids.length === 1 ? `#${ids[0]}` : plural(ids.length, 'contribution')}?`;
  const approve = () =>
    confirm(
      {
        title: question('approve', pending),
        text: 'Anyone can then read it, and the bots answer from it.',
        action: 'Yes, approve',
      },
      () => decide.run({ decision: 'approve', ids: pending }),
    );

  return (
    <>
      {pending.length > 0 && (
        <>
          <Button kind="primary" icon={Check} busy={decide.busy} onClick={approve}>
            Approve
          </Button>
          <Button kind="danger" icon={X} onClick={() => setAsking({ decision: 'reject', ids: pending })}>
            Reject
          </Button>
        </>
      )}
      {promoted.length > 0 && (
        <Button kind="danger" icon={Undo2} onClick={() => setAsking({ decision: 'retract', ids: promoted })}>
          Retract
        </Button>
      )}
      {asking && (
        <TextDialog
          title={question(asking.decision, asking.ids)}
          label="Reason, which the author is told (optional)"
          name="reason"
          action={`Yes, ${asking.decision}`}
          busy={decide.busy}
          onSubmit={(reason) => decide.run({ ...asking, reason: reason.trim() || undefined })}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
