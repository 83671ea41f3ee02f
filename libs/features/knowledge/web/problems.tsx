import { useAction } from '#portal/api';
import { Button, Card, List, Muted, Text, Time } from '#portal/ui';

export function Problems() {
  const resend = useAction('POST episodes/resend', { done: 'Writing it again.' });
  return (
    <>
      <h2>Writes that may not have reached Bonfire</h2>
      <List route="GET episodes" input={{ status: 'unknown' }} keyOf={({ id }) => id} empty={<Muted>None.</Muted>}>
        {({ id, kind, entryId }) => (
          <Card
            title={`The ${kind} of #${entryId}`}
            actions={<Button onClick={() => resend.run({ id })}>Resend</Button>}
          >
            <Muted>If it did arrive, resending puts it in Bonfire twice.</Muted>
          </Card>
        )}
      </List>
      <h2>Set aside from the website</h2>
      <List route="GET contributions/set-aside" input={{}} keyOf={({ id }) => id} empty={<Muted>Nothing.</Muted>}>
        {({ problem, text, at }) => (
          <Card>
            <Text>{problem}</Text>
            {text && <Text quoted>{text}</Text>}
            <Muted>
              <Time at={at} />
            </Muted>
          </Card>
        )}
      </List>
    </>
  );
}
