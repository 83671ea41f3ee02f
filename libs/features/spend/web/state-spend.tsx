import { useState } from 'react';
import { useAction } from '#portal/api';
import { Button, Card, Form, Muted, TextField } from '#portal/ui';

export function StateSpend() {
  const [usd, setUsd] = useState('');
  const [today, setToday] = useState('');
  const state = useAction('PUT spend', { done: 'Saved. The bots can call models again, within their caps.' });
  return (
    <Card title="This month's spend is unknown">
      <Muted>
        The fleet was restored from a backup, and calls no model until you state it. Your model provider's console shows
        the figures. Without today's, all that the backup lacks counts against each bot's budget for today.
      </Muted>
      <Form inline onSubmit={() => state.run({ usd, todayUsd: today.trim() || undefined })}>
        <TextField
          bare
          required
          name="usd"
          label="Dollars spent this month"
          placeholder="12.50"
          value={usd}
          onChange={setUsd}
        />
        <TextField
          bare
          name="todayUsd"
          label="Of that, today"
          placeholder="Of that, today"
          value={today}
          onChange={setToday}
        />
        <Button type="submit" kind="primary" busy={state.busy}>
          Save
        </Button>
      </Form>
    </Card>
  );
}
