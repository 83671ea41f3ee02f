import { MessageCircle, Pause, Play } from 'lucide-react';
import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Avatar, Badge, Button, Card, Facts, formatUsd, Meter, Notice, plural, Switch, Time } from '#portal/ui';

type Bot = Item<'GET bots'>;

function Status({ bot: { status, onTelegram } }: { bot: Bot }) {
  if (status === 'tripped') return <Badge tone="bad">Breaker open</Badge>;
  if (status === 'paused') return <Badge tone="warn">Paused</Badge>;
  return onTelegram ? <Badge tone="good">Active</Badge> : <Badge>Playground only</Badge>;
}

export function BotTile({ bot }: { bot: Bot }) {
  const { name, status, lastTrigger, rateLimit, spend, breaker, supervised } = bot;
  const pause = useAction('POST bots/:bot/pause', { done: `${name} is paused.` });
  const resume = useAction('POST bots/:bot/resume', { done: `${name} is answering again.` });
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
