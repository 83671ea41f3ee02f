import { FlaskConical, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { type Output, useAction, useApi } from '#portal/api';
import { Badge, Button, Card, Form, Muted, Row, Text, TextField } from '#portal/ui';

type Attempt = Output<'POST bots/:bot/trials'>['results'][number]['old'];

interface Props {
  bot: string;
  /** The version on the left. */
  against: number;
  /** The persona on the right, and its name. */
  text: string;
  label: string;
}

export function Trial(props: Props) {
  const { bot, against, text } = props;
  const [sample, setSample] = useState('');
  // Keep the props from when the trial ran, so that later typing or saving does not relabel its results.
  const [tried, setTried] = useState(props);
  const samples = useApi('GET bots/:bot/samples', { bot }).data?.items ?? [];
  const add = useAction('POST bots/:bot/samples', { onDone: () => setSample('') });
  const remove = useAction('DELETE bots/:bot/samples/:id');
  const trial = useAction('POST bots/:bot/trials');
  const run = () => {
    setTried(props);
    trial.run({ bot, text, against });
  };

  return (
    <Card title="Try it">
      <Muted>
        Each saved message goes to the old and the new persona, without tools or records. Nothing is posted; the model
        calls are paid for.
      </Muted>
      {samples.map(({ id, text: message }) => {
        const result = trial.result?.results.find((each) => each.sample === message);
        return (
          <section key={id} className="sample">
            <header>
              <Text>{message}</Text>
              <Button
                kind="quiet"
                icon={X}
                aria-label={`Remove “${message}”`}
                onClick={() => remove.run({ bot, id })}
              />
            </header>
            {result && <Side label={`Version ${tried.against}`} attempt={result.old} />}
            {result && <Side label={tried.label} attempt={result.new} />}
          </section>
        );
      })}
      <Form inline onSubmit={() => add.run({ bot, text: sample })}>
        <TextField
          bare
          required
          label="Sample message"
          name="text"
          placeholder="A member's question"
          value={sample}
          onChange={setSample}
        />
        <Button type="submit" icon={Plus} busy={add.busy}>
          Add
        </Button>
      </Form>
      <Row>
        <Button kind="primary" icon={FlaskConical} disabled={samples.length === 0} busy={trial.busy} onClick={run}>
          {trial.busy ? 'Asking both…' : 'Try it'}
        </Button>
        {samples.length === 0 && <Muted>Add a sample message first.</Muted>}
        {trial.result && tried.text !== text && <Muted>The text has changed since these replies.</Muted>}
      </Row>
    </Card>
  );
}

function Side({ label, attempt: { reply, score, passes, reason } }: { label: string; attempt: Attempt }) {
  return (
    <div className="side">
      <Row spread>
        <Muted>{label}</Muted>
        <Badge tone={passes ? 'good' : 'bad'}>{score === null ? 'No score' : `Tone ${score}/10`}</Badge>
      </Row>
      <Text>{reply}</Text>
      {!passes && <Muted>Would not be posted. {reason}</Muted>}
    </div>
  );
}
