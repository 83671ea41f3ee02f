import { Check, Pencil, RotateCw, X } from 'lucide-react';
import { useState } from 'react';
import { type Item, useAction } from '#portal/api';
import { Badge, Button, Card, confirm, Muted, Notice, Text, TextDialog, Time, type Tone, words } from '#portal/ui';

type Approval = Item<'GET approvals'>;

const TONES: Record<Approval['status'], Tone> = {
  pending: 'warn',
  approved: 'info',
  done: 'good',
  failed: 'bad',
  rejected: 'plain',
  expired: 'plain',
};

/** An approval is not a delivery, so an approved post is labelled by what became of it. */
function stateOf({ status, delivery }: Approval): { label: string; tone: Tone } {
  if (status === 'approved' && delivery && delivery !== 'sent') return { label: 'Not delivered yet', tone: 'warn' };
  if (status === 'done' && delivery === 'unknown') return { label: 'Delivery unknown', tone: 'warn' };
  return { label: words(status), tone: TONES[status] };
}

const whatHappened = ({ summary }: Approval) => summary;

export function ApprovalCard({ approval }: { approval: Approval }) {
  const { id, revision, status, title, body, labels, expiresAt, mayBeDecided } = approval;
  const { label, tone } = stateOf(approval);
  // Keeps the revision from when the dialog opened, so that a refresh cannot change what is being decided.
  const [dialog, setDialog] = useState<{ kind: 'edit' | 'reject'; revision: number }>();
  const close = () => setDialog(undefined);
  const approve = useAction('POST approvals/:id/approve', { done: whatHappened });
  const retry = useAction('POST approvals/:id/retry', { done: 'Trying again.' });
  const reject = useAction('POST approvals/:id/reject', { done: whatHappened, onDone: close });
  const edit = useAction('POST approvals/:id/edit', { done: 'Edited. It still waits for you.', onDone: close });
  // Ask for confirmation, because the list shifts as cards arrive and a tap could hit a card that was never read.
  const askToApprove = () =>
    confirm({ title, text: body, action: labels.approve }, () => approve.run({ id, revision }));

  const actions = (status === 'pending' || status === 'failed') && (
    <>
      {status === 'pending' ? (
        <Button kind="primary" icon={Check} busy={approve.busy} onClick={askToApprove}>
          {labels.approve}
        </Button>
      ) : (
        <Button kind="primary" icon={RotateCw} busy={retry.busy} onClick={() => retry.run({ id, revision })}>
          {labels.approve}
        </Button>
      )}
      {approval.editableText !== null && (
        <Button icon={Pencil} onClick={() => setDialog({ kind: 'edit', revision })}>
          Edit
        </Button>
      )}
      <Button kind="danger" icon={X} onClick={() => setDialog({ kind: 'reject', revision })}>
        {labels.reject}
      </Button>
    </>
  );

  return (
    <Card title={title} aside={status !== 'pending' && <Badge tone={tone}>{label}</Badge>} actions={actions}>
      <Text quoted>{body}</Text>
      {status === 'pending' && mayBeDecided && (
        <Notice tone="warn">The fleet was restored from a backup, and this may have been decided since.</Notice>
      )}
      {status !== 'pending' && <Notice tone={tone}>{approval.summary}</Notice>}
      <Muted>
        {words(approval.kind)} · {approval.bot} · <Time at={approval.createdAt} />
        {approval.inPlayground && ' · from the playground'}
        {revision > 1 && !mayBeDecided && ' · edited'}
        {status === 'pending' && expiresAt && (
          <>
            {' · expires '}
            <Time at={expiresAt} />
          </>
        )}
      </Muted>
      {dialog?.kind === 'edit' && (
        <TextDialog
          title="Edit the draft"
          label="Text"
          initial={approval.editableText ?? ''}
          action="Save"
          busy={edit.busy}
          onSubmit={(text, seen) =>
            edit.run({ id, revision: seen === approval.editableText ? revision : dialog.revision, text })
          }
          onClose={close}
        />
      )}
      {dialog?.kind === 'reject' && (
        <TextDialog
          title={title}
          label="Reason (optional)"
          action={labels.reject}
          busy={reject.busy}
          name="reason"
          subject={body}
          onSubmit={(reason, seen) =>
            reject.run({ id, revision: seen === body ? revision : dialog.revision, reason: reason.trim() || undefined })
          }
          onClose={close}
        />
      )}
    </Card>
  );
}
