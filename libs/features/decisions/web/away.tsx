import { Palmtree } from 'lucide-react';
import { useState } from 'react';
import { useAction, useApi } from '#portal/api';
import { Button, Dialog, Form, formatTime, Muted, TextField, TimeField } from '#portal/ui';

/** What /away and /back do in a chat. */
export function Away() {
  const [isAsking, setAsking] = useState(false);
  const cover = useApi('GET away', {}).data;
  const end = useAction('DELETE away', { done: 'Approvals and alerts come to you again.' });

  if (cover?.awayUntil) {
    return (
      <>
        <Muted>
          User {cover.deputyId} stands in until {formatTime(cover.awayUntil)}.
        </Muted>
        <Button busy={end.busy} onClick={() => end.run({})}>
          I'm back
        </Button>
      </>
    );
  }
  return (
    <>
      <Button kind="quiet" icon={Palmtree} onClick={() => setAsking(true)}>
        Going away?
      </Button>
      {isAsking && <HandOver onClose={() => setAsking(false)} />}
    </>
  );
}

function HandOver({ onClose }: { onClose: () => void }) {
  const [deputy, setDeputy] = useState('');
  const [until, setUntil] = useState('');
  const start = useAction('PUT away', { done: ({ summary }) => summary, onDone: onClose });
  return (
    <Dialog title="Hand over to a deputy" onClose={onClose}>
      <Form onSubmit={() => start.run({ deputy: deputy.trim(), until })}>
        <Muted>They get your approvals and alerts on Telegram. Merges stay with you.</Muted>
        <TextField
          required
          label="Deputy"
          name="deputy"
          hint="An @username, or a numeric id"
          value={deputy}
          onChange={setDeputy}
        />
        <TimeField required label="Until" name="until" value={until} onChange={setUntil} />
        <Button type="submit" kind="primary" busy={start.busy}>
          Hand over
        </Button>
      </Form>
    </Dialog>
  );
}
