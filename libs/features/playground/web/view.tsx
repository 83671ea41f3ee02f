import './playground.css';
import { MessageCircle, SendHorizontal, X } from 'lucide-react';
import { useState } from 'react';
import { useAction, useList } from '#portal/api';
import { BotSelect, Button, Empty, Form, Loaded, Page, Row, Select, TextArea, useBotParam, useParam } from '#portal/ui';
import { ChatLine, type Quote, type Seat } from './chat-line';

const ROOMS = { dm: 'Private', group: 'Group', team: 'Team' };
const PEOPLE = { owner: 'Owner', member: 'Member' };
const MEMBER_ALONE = 'In private, a member has only their own commands. To chat, choose Group.';
const POLL_MS = 700;

export default function PlaygroundPage() {
  const [bot, setBot] = useBotParam();
  const [room, setRoom] = useParam<Seat['room']>('room', 'dm');
  const [as, setAs] = useParam<Seat['as']>('as', 'owner');
  return (
    <div className="playground">
      <Page title="Playground" intro="Nothing here reaches Telegram, but record edits, commands and spend are real.">
        <div className="filters">
          <BotSelect value={bot} onChange={setBot} />
          <Select bare label="Chat" options={ROOMS} value={room} onChange={setRoom} />
          <Select bare label="Speak as" options={PEOPLE} value={as} onChange={setAs} />
        </div>
        {bot && <Conversation key={room === 'dm' ? `${bot}/${as}` : room} seat={{ bot, room, as }} />}
      </Page>
    </div>
  );
}

function Conversation({ seat }: { seat: Seat }) {
  const [text, setText] = useState('');
  const [quote, setQuote] = useState<Quote>();
  const lines = useList('GET playground/:bot/messages', seat, { everyMs: POLL_MS });
  const say = useAction('POST playground/:bot/messages');

  const send = () => {
    if (!text.trim()) return;
    setText('');
    setQuote(undefined);
    say.run({ ...seat, text, replyTo: quote?.id }, { onError: () => setText((typed) => typed || text) });
  };
  const replyTo = (quoted: Quote) => {
    setQuote(quoted);
    document.querySelector('textarea')?.focus();
  };

  return (
    <section className="chat">
      {/* Newest first, laid out from the bottom, so that the view stays on the latest line by itself. */}
      <div className="chat-lines" role="log" aria-label="Conversation" tabIndex={0}>
        <Loaded query={lines}>
          {(items) =>
            items.length > 0 ? (
              items.map((line) => <ChatLine key={line.id} line={line} seat={seat} onReply={replyTo} />)
            ) : (
              <Empty icon={MessageCircle} title={`Say hello to ${seat.bot}`}>
                <p>
                  {seat.as === 'member' && seat.room === 'dm'
                    ? MEMBER_ALONE
                    : 'Ask it anything, or see what it can do.'}
                </p>
                <Button onClick={() => say.run({ ...seat, text: '/help' })}>/help</Button>
              </Empty>
            )
          }
        </Loaded>
        {lines.hasNextPage && (
          <Button kind="quiet" onClick={() => void lines.fetchNextPage()}>
            Show earlier messages
          </Button>
        )}
      </div>
      {quote && (
        <Row spread>
          <span className="muted small">Replying to {quote.name}</span>
          <Button kind="quiet" icon={X} aria-label="Cancel the reply" onClick={() => setQuote(undefined)} />
        </Row>
      )}
      <Form inline onSubmit={send}>
        <TextArea
          bare
          label="Message"
          name="text"
          placeholder={`Message ${seat.bot}`}
          rows={1}
          enterKeyHint="send"
          value={text}
          onChange={setText}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.stopPropagation();
            send();
          }}
        />
        <Button type="submit" kind="primary" icon={SendHorizontal} aria-label="Send" />
      </Form>
    </section>
  );
}
