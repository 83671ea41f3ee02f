import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Button, Dialog, Muted, Row, Stack, Text, Time } from '#portal/ui';

export type Question = Item<'GET questions'>;

const CAUSES: Record<Question['askings'][number]['cause'], string> = {
  escalated: 'passed on',
  unsupported: 'its reply failed the fact check',
  not_known: 'it did not know',
  not_in_graph: '/ask found nothing',
};

/** Everyone who asked, each in their own words. */
export function Askings({ question: { id, state, askings }, onClose }: { question: Question; onClose: () => void }) {
  const split = useAction('POST questions/:id/split', { done: 'It is now a question of its own.', onDone: onClose });
  return (
    <Dialog title="Who asked" onClose={onClose}>
      {askings.map(({ turnId, text, asker, chat, bot, cause, at }) => (
        <Stack key={turnId}>
          <Text>{text}</Text>
          <Row>
            <Muted>
              <Link href={`/turns/${turnId}`}>{asker}</Link> in {chat ?? 'a DM'} · {bot}: {CAUSES[cause]} ·{' '}
              <Time at={at} />
            </Muted>
            {state !== 'answered' && askings.length > 1 && (
              <Button kind="quiet" busy={split.busy} onClick={() => split.run({ id, turnIds: [turnId] })}>
                Split off
              </Button>
            )}
          </Row>
        </Stack>
      ))}
    </Dialog>
  );
}
