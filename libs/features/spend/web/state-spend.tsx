import { useState } from 'react';
import { useAction } from '#portal/api';
import { Button, Card, Form, Muted, TextField } from '#portal/ui';

export function StateSpend() {
  const [usd, setUsd] = useState('');
  const state = useAction('PUT spend', { done: 'Saved. The bots can call models again.' });
  return (
    <Card title="This month's spend is unknown">
      <Muted>
        The fleet was restored from a backup, and calls no model until you state it. Your model provider's console shows
        the figure.
      </Muted>
      <Form inline onSubmit={() => state.run({ usd })}>
        <TextField bare required label="Dollars spent this month" placeholder="12.50" value={usd} onChange={setUsd} />
        <Button type="submit" kind="primary" busy={state.busy}>
          Save
        </Button>
      </Form>
    </Card>
  );
}
