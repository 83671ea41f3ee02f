import { Pencil, Send, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Avatar, Badge, Button, Card, confirm, Muted, Text, TextDialog, Time, type Tone, words } from '#portal/ui';
import { placeOf } from './place';

type Post = Item<'GET posts'>;
export type PostStatus = Post['status'];

export const POST_TONES: Record<PostStatus, Tone> = {
  sent: 'good',
  edit_failed: 'bad',
  unknown: 'warn',
  failed: 'bad',
  silenced: 'bad',
  awaiting_approval: 'warn',
  checking: 'info',
  queued: 'info',
  sending: 'info',
};

const RESEND = {
  title: 'Send it again?',
  text: 'If it did arrive, the chat will show it twice.',
  action: 'Yes, resend',
};
const RETRACT = {
  title: 'Retract this post?',
  text: 'The chat will show that it was retracted, in place of its text.',
  action: 'Yes, retract',
  danger: true,
};

export function PostCard({ post, linked }: { post: Post; linked?: boolean }) {
  const { id, status, text, reason, turnId } = post;
  const [isCorrecting, setCorrecting] = useState(false);
  const close = () => setCorrecting(false);
  const resend = useAction('POST posts/:id/resend', { done: 'Sending it again.' });
  const correct = useAction('POST posts/:id/correct', { done: 'The correction is on its way.', onDone: close });
  const retract = useAction('POST posts/:id/retract', { done: 'The retraction is on its way.' });

  const actions =
    (status === 'sent' || status === 'edit_failed') && post.editable ? (
      <>
        <Button icon={Pencil} onClick={() => setCorrecting(true)}>
          Correct
        </Button>
        <Button kind="danger" icon={Undo2} onClick={() => confirm(RETRACT, () => retract.run({ id }))}>
          Retract
        </Button>
      </>
    ) : (
      status === 'unknown' && (
        <Button kind="primary" icon={Send} onClick={() => confirm(RESEND, () => resend.run({ id }))}>
          Resend
        </Button>
      )
    );

  return (
    <Card
      title={<Avatar name={post.bot} />}
      aside={<Badge tone={POST_TONES[status]}>{words(status)}</Badge>}
      actions={actions}
    >
      <Text quoted>{[post.header, text, post.footer].filter(Boolean).join('\n\n')}</Text>
      <Muted>
        in {placeOf(post.chat)} · <Time at={post.createdAt} />
        {reason && ` · ${reason}`}
        {linked && turnId && (
          <>
            {' · '}
            <Link href={`/turns/${turnId}`}>What it answers</Link>
          </>
        )}
      </Muted>
      {isCorrecting && (
        <TextDialog
          title="Correct the post"
          label="Text"
          initial={text}
          action="Save the correction"
          busy={correct.busy}
          onSubmit={(corrected, basedOn) => correct.run({ id, text: corrected, basedOn })}
          onClose={close}
        />
      )}
    </Card>
  );
}
