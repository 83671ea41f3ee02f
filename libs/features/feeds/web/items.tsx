import { Rss } from 'lucide-react';
import { Link } from 'wouter';
import type { Item } from '#portal/api';
import {
  Badge,
  Card,
  Empty,
  ExternalLink,
  List,
  Muted,
  Notice,
  Row,
  Select,
  Text,
  Time,
  type Tone,
  useParam,
} from '#portal/ui';

type FeedItem = Item<'GET feeds/items'>;

const STATUSES: Record<FeedItem['status'], { label: string; tone?: Tone }> = {
  announced: { label: 'Relevant', tone: 'good' },
  relevant: { label: 'About to be posted', tone: 'info' },
  quiet: { label: 'Not relevant' },
  waiting: { label: 'Waiting for scores', tone: 'info' },
  backlog: { label: 'Back catalogue' },
  duplicate: { label: 'Seen in another feed' },
  suspect: { label: 'Tried to instruct the model', tone: 'bad' },
  unscored: { label: 'Could not be scored', tone: 'warn' },
};

const FORMS = { post: 'heads-up', approval: 'heads-up', held: 'next digest', digest: 'digest' };

type HeadsUp = FeedItem['headsUps'][number];

const ON_ITS_WAY = { label: 'not delivered yet', tone: 'info' } as const;
const DELIVERIES: Record<NonNullable<HeadsUp['delivery']>, { label: string; tone: Tone }> = {
  sent: { label: 'posted', tone: 'good' },
  checking: ON_ITS_WAY,
  queued: ON_ITS_WAY,
  sending: ON_ITS_WAY,
  awaiting_approval: { label: 'awaits approval', tone: 'warn' },
  unknown: { label: 'may not have arrived', tone: 'warn' },
  failed: { label: 'not delivered', tone: 'bad' },
  silenced: { label: 'not posted', tone: 'bad' },
};

export function Items() {
  const [status, setStatus] = useParam<FeedItem['status'] | ''>('status', '');
  const [feed] = useParam('feed', '');
  const labels = Object.fromEntries(Object.entries(STATUSES).map(([name, { label }]) => [name, label]));
  return (
    <List
      route="GET feeds/items"
      input={{ status: status || undefined, feedId: Number(feed) || undefined, limit: 30 }}
      filters={
        <>
          <Select bare label="Status" options={{ '': 'Any status', ...labels }} value={status} onChange={setStatus} />
          {feed && <Link href="/feeds">Show every feed's items</Link>}
        </>
      }
      keyOf={({ id }) => id}
      empty={
        <Empty icon={Rss} title={status ? 'No such items' : 'No items yet'}>
          Items come from your <Link href="/feeds?view=sources">sources</Link>.
        </Empty>
      }
    >
      {(item) => <ItemCard item={item} />}
    </List>
  );
}

function ItemCard({ item }: { item: FeedItem }) {
  const { title, link, summary, headsUps } = item;
  const { label, tone } = STATUSES[item.status];
  const scores = Object.entries(item.scores).toSorted(([, a], [, b]) => b - a);
  return (
    <Card
      title={link ? <ExternalLink href={link}>{title}</ExternalLink> : title}
      aside={<Badge tone={tone}>{label}</Badge>}
    >
      {item.note && <Notice tone="warn">{item.note}</Notice>}
      {summary && <Text>{summary}</Text>}
      {scores.length > 0 && (
        <Row>
          {scores.map(([bot, score]) => {
            const headsUp = headsUps.find((candidate) => candidate.bot === bot);
            const delivery = headsUp?.delivery ? DELIVERIES[headsUp.delivery] : undefined;
            return (
              <Badge key={bot} tone={delivery?.tone}>
                {bot} {score.toFixed(2)}
                {headsUp && ` · ${FORMS[headsUp.form]}`}
                {delivery && ` ${delivery.label}`}
              </Badge>
            );
          })}
        </Row>
      )}
      <Muted>
        {item.feed} · <Time at={item.publishedAt ?? item.createdAt} />
      </Muted>
    </Card>
  );
}
