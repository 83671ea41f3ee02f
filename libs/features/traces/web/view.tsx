import './turns.css';
import { CheckCheck, MessagesSquare, Send } from 'lucide-react';
import { Link, useRoute } from 'wouter';
import { type Item, useApi } from '#portal/api';
import {
  BotSelect,
  Card,
  Empty,
  List,
  Muted,
  type Outcome,
  OutcomeBadge,
  OUTCOMES,
  Page,
  Row,
  Select,
  Tabs,
  Text,
  Time,
  useParam,
  words,
} from '#portal/ui';
import { placeOf } from './place';
import { POST_TONES, PostCard, type PostStatus } from './post-card';
import { nameOf, Replay, TurnPage, wordsOf } from './turn-page';

type View = 'messages' | 'posts' | 'failed';

export default function ActivityPage() {
  const [isTurn, params] = useRoute('/turns/:id');
  const [view, setView] = useParam<View>('view', 'messages');
  const failed = useApi('GET summary', {}).data?.waiting.failedWork;
  if (isTurn) return <TurnPage id={params.id} />;

  const views = { messages: 'Messages', posts: 'Posts', failed: failed ? `Set aside (${failed})` : 'Set aside' };
  return (
    <Page title="Activity" intro="Why didn't it answer? Find the message, and see what became of it.">
      <Tabs label="Show" options={views} value={view} onChange={setView} />
      {view === 'messages' && <Messages />}
      {view === 'posts' && <Posts />}
      {view === 'failed' && <SetAside />}
    </Page>
  );
}

function Messages() {
  const [bot, setBot] = useParam('bot', '');
  const [outcome, setOutcome] = useParam<Outcome | ''>('outcome', '');
  const labels = Object.fromEntries(Object.entries(OUTCOMES).map(([name, { label }]) => [name, label]));
  return (
    <List
      route="GET turns"
      input={{ bot, outcome: outcome || undefined, limit: 30 }}
      search="Search words, a name, @handle or id"
      filters={
        <>
          <BotSelect any value={bot} onChange={setBot} />
          <Select
            bare
            label="Outcome"
            options={{ '': 'Any outcome', ...labels }}
            value={outcome}
            onChange={setOutcome}
          />
        </>
      }
      keyOf={({ id }) => id}
      empty={
        <Empty icon={MessagesSquare} title={bot || outcome ? 'No such messages' : 'No messages yet'}>
          Mention a bot in a group, or try the <Link href="/playground">playground</Link>. If a mention is missing here,
          Telegram never passed it on: run <code>fleet doctor</code>.
        </Empty>
      }
    >
      {(turn) => <TurnRow turn={turn} />}
    </List>
  );
}

function TurnRow({ turn }: { turn: Item<'GET turns'> }) {
  return (
    <Link href={`/turns/${turn.id}`} className="card turn-row">
      <Row spread>
        <strong>{nameOf(turn)}</strong>
        <OutcomeBadge outcome={turn.outcome} />
      </Row>
      <Text>{wordsOf(turn)}</Text>
      <Muted>
        to {turn.bot} in {placeOf(turn.chat)} · <Time at={turn.createdAt} />
      </Muted>
    </Link>
  );
}

function Posts() {
  const [bot, setBot] = useParam('bot', '');
  const [status, setStatus] = useParam<PostStatus | ''>('status', '');
  const labels = Object.fromEntries(Object.keys(POST_TONES).map((name) => [name, words(name)]));
  return (
    <List
      route="GET posts"
      input={{ bot, status: status || undefined, limit: 30 }}
      search="Search the posts"
      filters={
        <>
          <BotSelect any value={bot} onChange={setBot} />
          <Select bare label="Status" options={{ '': 'Any status', ...labels }} value={status} onChange={setStatus} />
        </>
      }
      keyOf={({ id }) => id}
      empty={
        <Empty icon={Send} title="No such posts">
          Everything that a bot posts is listed here, where you can correct or retract it.
        </Empty>
      }
    >
      {(post) => <PostCard post={post} linked />}
    </List>
  );
}

function SetAside() {
  const empty = (
    <Empty icon={CheckCheck} title="Nothing has been set aside">
      A message or job that keeps failing lands here, for you to replay.
    </Empty>
  );
  return (
    <List route="GET failed-work" input={{}} keyOf={({ id }) => id} empty={empty}>
      {({ id, job, queue, error, turnId, createdAt }) => (
        <Card
          title={job ?? queue}
          aside={
            <Muted>
              <Time at={createdAt} />
            </Muted>
          }
          actions={
            <>
              <Replay id={id} />
              {turnId && <Link href={`/turns/${turnId}`}>See the message</Link>}
            </>
          }
        >
          <Text quoted>{error}</Text>
        </Card>
      )}
    </List>
  );
}
