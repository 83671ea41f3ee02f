import { Paperclip, Reply } from 'lucide-react';
import { Link } from 'wouter';
import { type Input, type Item, useAction, useApi } from '#portal/api';
import { Button, ExternalLink, OUTCOMES, Text } from '#portal/ui';

type Line = Item<'GET playground/:bot/messages'>;
type Post = Extract<Line, { kind: 'post' }>;
export type Seat = Required<Pick<Input<'GET playground/:bot/messages'>, 'bot' | 'room' | 'as'>>;
export type Quote = Pick<Line, 'id' | 'name'>;

export function ChatLine({ line, seat, onReply }: { line: Line; seat: Seat; onReply: (quote: Quote) => void }) {
  if (line.kind === 'tap') {
    return (
      <p className="chat-note">
        {line.name} tapped a button{line.toast ? `: ${line.toast}` : '.'}
      </p>
    );
  }
  return (
    <div className={`chat-line chat-${line.kind}`}>
      <div className="bubble">
        <header>
          {line.name}
          <button aria-label={`Reply to ${line.name}`} onClick={() => onReply(line)}>
            <Reply size={15} />
          </button>
        </header>
        {line.kind === 'post' ? <PostBody post={line} /> : <Text>{line.text}</Text>}
      </div>
      {line.kind === 'post' ? (
        <Keyboard post={line} seat={seat} />
      ) : (
        <Link href={`/turns/${line.id}`} className="chat-note">
          {OUTCOMES[line.outcome].label}
        </Link>
      )}
    </div>
  );
}

function PostBody({ post }: { post: Post }) {
  return (
    <>
      {post.attachment && <Attachment id={post.id} />}
      <Text>
        {post.spans.map(({ text, styles, url }, index) => (
          <span key={index} data-styles={styles.join(' ')}>
            {url ? <ExternalLink href={url}>{text}</ExternalLink> : text}
          </span>
        ))}
      </Text>
    </>
  );
}

function Attachment({ id }: { id: string }) {
  const file = useApi('GET posts/:id/attachment', { id }, { everyMs: false }).data;
  if (!file) return null;
  const address = `data:application/octet-stream;base64,${file.base64}`;
  return (
    <a href={address} download={file.name}>
      {file.kind === 'photo' ? (
        <img src={address} alt={file.name} />
      ) : (
        <>
          <Paperclip size={14} /> {file.name}
        </>
      )}
    </a>
  );
}

function Keyboard({ post, seat }: { post: Post; seat: Seat }) {
  const tap = useAction('POST playground/:bot/taps');
  return post.buttons.map((row, index) => (
    <div key={index} className="chat-buttons">
      {row.map(({ label, data }) => (
        <Button key={data} busy={tap.busy} onClick={() => tap.run({ ...seat, postId: post.id, data })}>
          {label}
        </Button>
      ))}
    </div>
  ));
}
