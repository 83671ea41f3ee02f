import { z } from 'zod';
import { findChatAt } from '#bots';
import type { RichText } from '#channel';
import { addressOf, type Seat } from '#channels/playground';
import { listTurns, stepsOf, TURN_OUTCOMES } from '#conversations';
import type { Turn, Tx } from '#db';
import { buttonData, postsSentTo, renderContent, type StoredPost } from '#posts';
import { pageOf } from '#skill';

const Span = z.object({
  text: z.string(),
  styles: z.array(z.string()).describe('Such as bold, italic, code, pre, text_link or mention'),
  url: z.string().optional(),
});

const Outcome = z.enum(TURN_OUTCOMES);
const common = { id: z.uuid(), name: z.string(), at: z.date() };

export const Line = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('message'), text: z.string(), outcome: Outcome }),
  z.object({ ...common, kind: z.literal('tap'), toast: z.string().optional() }),
  z.object({
    ...common,
    kind: z.literal('post'),
    spans: z.array(Span),
    buttons: z.array(z.array(z.object({ label: z.string(), data: z.string() }))),
    attachment: z.object({ kind: z.enum(['photo', 'document']), name: z.string() }).optional(),
  }),
]);
type Line = z.infer<typeof Line>;

/** Cuts a text wherever a style begins or ends, so that a page needs no markup to show it. */
function spansOf({ text, entities }: RichText): z.infer<typeof Span>[] {
  const edges = entities.flatMap(({ offset, length }) => [offset, offset + length]);
  const starts = [...new Set([0, ...edges])].filter((edge) => edge < text.length).toSorted((a, b) => a - b);
  return starts.map((start, index) => {
    const covering = entities.filter(({ offset, length }) => offset <= start && start < offset + length);
    return {
      text: text.slice(start, starts[index + 1]),
      styles: covering.map(({ type }) => type),
      url: covering.find((entity) => entity.type === 'text_link')?.url,
    };
  });
}

function lineOfPost({ id, bot, createdAt, content }: StoredPost): Line {
  const buttons = (content.buttons ?? []).map((row) =>
    row.map((button) => ({ label: button.label, data: buttonData(id, button) })),
  );
  const spans = spansOf(renderContent(content));
  return { kind: 'post', id, name: bot, at: createdAt, spans, buttons, attachment: content.attachment };
}

function lineOfTurn(turn: Turn): Line {
  const { id, userName, createdAt, text, outcome } = turn;
  const line = { id, name: userName, at: createdAt };
  if (text) return { ...line, kind: 'message', text, outcome: Outcome.parse(outcome) };
  return { ...line, kind: 'tap', toast: stepsOf(turn).find(({ verdict }) => verdict === 'toast')?.reason };
}

/** A room, newest first. All bots share a group; a private chat is with one. A post shows only once it was sent. */
export async function transcriptOf(db: Tx, seat: Seat, { cursor, limit }: { cursor?: string; limit: number }) {
  const room = await findChatAt(db, addressOf(seat));
  const page = { chatId: room?.id ?? 0, bot: seat.room === 'dm' ? seat.bot : undefined, cursor, take: limit + 1 };
  // Turns are read first, so that a turn shown as answered always has its post in the list.
  const turns = await listTurns(db, page);
  const posts = await postsSentTo(db, page);
  const lines = [...turns.map(lineOfTurn), ...posts.map(lineOfPost)].toSorted((a, b) => (a.id < b.id ? 1 : -1));
  return pageOf(lines, limit, ({ id }) => id);
}
