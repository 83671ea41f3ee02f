import { Rss } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Badge, Button, Card, confirm, Empty, Form, List, Muted, Notice, Row, TextField, Time } from '#portal/ui';
import { OpmlUpload } from './opml-upload';

const KEPT_IN = { file: 'rss-feeds.yaml', mail: 'Mail settings' };

export function Sources() {
  const [url, setUrl] = useState('');
  const add = useAction('POST feeds', { done: 'Added. What it holds now is not posted.', onDone: () => setUrl('') });
  const empty = (
    <Empty icon={Rss} title="No feeds yet">
      Add one above, or upload the OPML file that your feed reader exports.
    </Empty>
  );
  return (
    <>
      <Form inline onSubmit={() => add.run({ url })}>
        <TextField
          bare
          required
          type="url"
          label="Feed address"
          name="url"
          placeholder="https://example.org/feed.xml"
          value={url}
          onChange={setUrl}
        />
        <Button type="submit" kind="primary" busy={add.busy}>
          Add feed
        </Button>
      </Form>
      <Row>
        <OpmlUpload />
      </Row>
      <List route="GET feeds" input={{}} keyOf={({ id }) => id} empty={empty}>
        {(feed) => <SourceCard feed={feed} />}
      </List>
    </>
  );
}

function SourceCard({ feed: { id, title, url, origin, readAt, error } }: { feed: Item<'GET feeds'> }) {
  const remove = useAction('DELETE feeds/:feed', { done: 'Removed.' });
  const question = { title: `Stop watching ${title}?`, text: 'Its items are kept.', action: 'Remove', danger: true };
  return (
    <Card
      title={title}
      aside={origin !== 'owner' && <Badge>{KEPT_IN[origin]}</Badge>}
      actions={
        <>
          <Link href={`/feeds?feed=${id}`}>Its items</Link>
          {origin === 'owner' && (
            <Button kind="quiet" busy={remove.busy} onClick={() => confirm(question, () => remove.run({ feed: id }))}>
              Remove
            </Button>
          )}
        </>
      }
    >
      <Muted>
        {url} ·{' '}
        {readAt ? (
          <>
            last changed <Time at={readAt} />
          </>
        ) : (
          'not read yet'
        )}
      </Muted>
      {error && <Notice tone="warn">{error}</Notice>}
    </Card>
  );
}
