import { useApi } from '#portal/api';
import { Card, Grid, Loaded, Meter, Notice, Page, formatUsd } from '#portal/ui';
import { BotTile } from './bot-tile';
import { Checklist } from './checklist';

export default function BotsPage() {
  const bots = useApi('GET bots', {});
  const summary = useApi('GET summary', {}).data;
  return (
    <Page title="Bots" intro="How each one is doing today.">
      {summary?.troubles.map(({ kind, text }) => (
        <Notice key={kind} tone="bad">
          {text}
        </Notice>
      ))}
      {summary?.problems.map(({ bot, problem }) => (
        <Notice key={bot} tone="bad">
          <strong>{bot} did not start.</strong> {problem}
        </Notice>
      ))}
      <Checklist />
      {summary && (
        <Card>
          <Meter label="The fleet's month" value={summary.month.spentUsd} max={summary.month.capUsd}>
            <strong>{formatUsd(summary.month.spentUsd)}</strong> of {formatUsd(summary.month.capUsd)}
          </Meter>
        </Card>
      )}
      <Loaded query={bots}>
        {({ items }) => (
          <Grid>
            {items.map((bot) => (
              <BotTile key={bot.name} bot={bot} />
            ))}
          </Grid>
        )}
      </Loaded>
    </Page>
  );
}
