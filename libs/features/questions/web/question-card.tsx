import { useState } from 'react';
import { useAction } from '#portal/api';
import { Badge, Button, Card, Muted, Notice, plural, Row, Text, TextDialog, Time } from '#portal/ui';
import { Askings, type Question } from './askings';

export function QuestionCard({ question }: { question: Question }) {
  const { id, text, count, state, isPrivate, wasRestored, answer, answeredBy, entryId, askings } = question;
  const [open, setOpen] = useState<'answer' | 'askings'>();
  const close = () => setOpen(undefined);
  const send = useAction('POST questions/:id/answer', {
    done: ({ askers }) => `Your answer is on its way to ${plural(askers, 'asker')}.`,
    onDone: close,
  });
  const dismiss = useAction('POST questions/:id/dismiss', { done: 'Dismissed. You can still answer it.' });
  const add = useAction('POST questions/:id/knowledge', { done: (entry) => `Added as #${entry.entryId}.` });
  const places = new Set(askings.map(({ chat }) => chat ?? 'a DM'));
  const topics = new Set(askings.flatMap(({ topic }) => topic ?? []));
  const latest = askings.at(-1);

  return (
    <Card
      actions={
        <>
          {state !== 'answered' && (
            <Button kind="primary" onClick={() => setOpen('answer')}>
              Answer
            </Button>
          )}
          {answer && !entryId && (
            <Button kind="primary" busy={add.busy} onClick={() => add.run({ id })}>
              {isPrivate ? 'Add to public knowledge' : 'Add to knowledge'}
            </Button>
          )}
          <Button kind="quiet" onClick={() => setOpen('askings')}>
            Who asked
          </Button>
          {state === 'open' && (
            <Button kind="quiet" busy={dismiss.busy} onClick={() => dismiss.run({ id })}>
              Dismiss
            </Button>
          )}
        </>
      }
    >
      <Text>{text}</Text>
      <Row>
        <Badge tone="plain">Asked {count === 1 ? 'once' : `${count} times`}</Badge>
        {state === 'dismissed' && <Badge tone="plain">Dismissed</Badge>}
        {isPrivate && <Badge tone="warn">Private</Badge>}
        {entryId && <Badge tone="good">Knowledge #{entryId}</Badge>}
        <Muted>
          In {[[...places].join(', '), ...topics].join(' · ')} · {latest && <Time at={latest.at} />}
        </Muted>
      </Row>
      {wasRestored && state === 'open' && (
        <Notice tone="warn">This came back from a backup, and may have been answered since.</Notice>
      )}
      {answer && <Text>{`Answer from ${answeredBy}:\n${answer}`}</Text>}
      {open === 'askings' && <Askings question={question} onClose={close} />}
      {open === 'answer' && (
        <TextDialog
          title={text}
          label="Your answer"
          action="Send"
          busy={send.busy}
          onSubmit={(typed) => send.run({ id, text: typed })}
          onClose={close}
        />
      )}
    </Card>
  );
}
