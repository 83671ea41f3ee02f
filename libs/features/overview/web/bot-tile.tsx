import { MessageCircle, Pause, Play } from 'lucide-react';
import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Avatar, Badge, Button, Card, Facts, formatUsd, Meter, Notice, plural, Switch, Time } from '#portal/ui';

type Bot = Item<'GET bots'>;

const STOPS: Record<NonNullable<Bot['stoppedBy']>, { label: string; until: string }> = {
  daily_cap: { label: 'At its daily cap', until: 'the day ends, or you raise its DAILY_BUDGET_USD' },
  monthly_cap: { label: 'At the monthly cap', until: 'the month ends, or you raise MONTHLY_BUDGET_USD' },
  unknown_spend: { label: 'Spend unknown', until: "you state the month's spend on the Spend page" },
  no_model: { label: 'No model', until: 'you add a model key' },
};

function Status({ bot: { status, stoppedBy, onTelegram } }: { bot: Bot }) {
  if (status === 'tripped') return <Badge tone="bad">Breaker open</Badge>;
  if (status === 'paused') return <Badge tone="warn">Paused</Badge>;
  if (stoppedBy) return <Badge tone="warn">{STOPS[stoppedBy].label}</Badge>;
  return onTelegram ? <Badge tone="good">Active</Badge> : <Badge>Playground only</Badge>;
}

export function BotTile({ bot }: { bot: Bot }) {
  const { name, status, lastTrigger, rateLimit, spend, breaker, supervised } = bot;
  const pause = useAction('POST bots/:bot/pause', { done: `${name} is paused.` });
  const resume = useAction('POST bots/:bot/resume', { done: `${name} is resumed.` });
  const supervise = useAction('PUT bots/:bot/supervision');
  const isActive = status === 'active';

  return (
    <Card
      title={<Avatar name={name} />}
      aside={<Status bot={bot} />}
      actions={
        <>
          <Button
            kind={isActive ? 'plain' : 'primary'}
            icon={isActive ? Pause : Play}
            busy={pause.busy || resume.busy}
            onClick={() => (isActive ? pause : resume).run({ bot: name })}
          >
            {isActive ? 'Pause' : 'Resume'}
          </Button>
          <Link href={`/playground?bot=${name}`} className="button button-quiet">
            <MessageCircle size={17} /> Chat
          </Link>
        </>
      }
    >
      {status === 'tripped' && (
        <Notice tone="bad">
          Too many replies were silenced, so it is read-only.{' '}
          <Link href={`/turns?bot=${name}&outcome=silenced`}>Read them</Link> before you resume it.
        </Notice>
      )}
      {bot.stoppedBy && <Notice tone="warn">It answers only commands until {STOPS[bot.stoppedBy].until}.</Notice>}
      <Facts
        of={{
          'Posts today': bot.postsToday,
          'Last trigger': lastTrigger ? (
            <Link href={`/turns/${lastTrigger.turnId}`}>
              <Time at={lastTrigger.at} />
            </Link>
          ) : (
            'None yet'
          ),
          Breaker: status === 'tripped' ? 'Open' : `${breaker.rejections} of ${breaker.opensAt}`,
        }}
      />
      <Meter label="Chat spend today" value={spend.todayUsd} max={spend.capUsd}>
        {formatUsd(spend.todayUsd)} of {formatUsd(spend.capUsd)}
      </Meter>
      <Meter label="Rate limit use" value={rateLimit.used} max={rateLimit.max}>
        {rateLimit.used} of {rateLimit.max} in {rateLimit.minutes} min
      </Meter>
      {rateLimit.refusedToday > 0 && (
        <Link className="small" href={`/turns?bot=${name}&outcome=rate_limited`}>
          {plural(rateLimit.refusedToday, 'message')} over the rate limit today
        </Link>
      )}
      <Switch
        label={bot.supervisedByFile ? 'Approve every post (set in triggers.yaml)' : 'Approve every post'}
        value={supervised}
        disabled={bot.supervisedByFile}
        onChange={(wanted) => supervise.run({ bot: name, supervised: wanted })}
      />
    </Card>
  );
}
