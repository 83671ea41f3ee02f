import { z } from 'zod';
import { isCard } from '#approvals';
import { chatsById } from '#bots';
import { stepsOf, Trace, TURN_OUTCOMES } from '#conversations';
import { ChatKind, PostStatus, type Turn, type Tx } from '#db';
import { editableText, isOnItsWay, postsOfTurn, shownStatusOf, type StoredPost } from '#posts';

const ChatView = z.object({
  id: z.int(),
  title: z.string(),
  kind: z.enum(ChatKind),
  channel: z.string(),
  sandbox: z.boolean(),
});

export const TurnView = z.object({
  id: z.uuid(),
  bot: z.string(),
  chat: ChatView,
  topic: z.int(),
  userId: z.string(),
  userName: z.string(),
  surname: z.string().nullable(),
  handle: z.string().nullable(),
  text: z.string(),
  reply: z.string().nullable(),
  outcome: z.enum(TURN_OUTCOMES),
  costUsd: z.number(),
  trace: Trace,
  createdAt: z.date(),
});

/** `edit_failed`: it was sent, and still shows what a correction or retraction should have replaced. */
export const ShownStatus = z.enum([...Object.values(PostStatus), 'edit_failed']);

export const PostView = z.object({
  id: z.uuid(),
  bot: z.string(),
  chat: ChatView,
  turnId: z.uuid().nullable(),
  header: z.string().optional(),
  text: z.string(),
  footer: z.string().optional(),
  status: ShownStatus,
  editable: z.boolean().describe('It can be corrected or retracted'),
  reason: z.string().nullable(),
  createdAt: z.date(),
});

async function withChats<Row extends { chatId: number }>(db: Tx, rows: Row[]) {
  const chats = await chatsById(
    db,
    rows.map(({ chatId }) => chatId),
  );
  return rows.map((row) => {
    const gone = { id: row.chatId, title: '', kind: 'group', channel: '', sandbox: false } as const;
    return { ...row, chat: chats.get(row.chatId) ?? gone };
  });
}

/** A turn keeps `awaiting_approval` until its reply is delivered, but once that is approved it waits for nobody. */
async function shownOutcome(db: Tx, { id, outcome }: Turn): Promise<string> {
  if (outcome !== 'awaiting_approval') return outcome;
  const posts = await postsOfTurn(db, id);
  return posts.some(isOnItsWay) && !posts.some(({ status }) => status === outcome) ? 'pending' : outcome;
}

export async function viewTurns(db: Tx, turns: Turn[]) {
  return Promise.all(
    (await withChats(db, turns)).map(async (turn) => {
      const trace = stepsOf(turn);
      const costUsd = Number(trace.reduce((sum, step) => sum + step.costUsd, 0).toFixed(6));
      return { ...turn, outcome: await shownOutcome(db, turn), trace, costUsd };
    }),
  );
}

export async function viewPosts(db: Tx, posts: StoredPost[]) {
  return (await withChats(db, posts)).map((post) => {
    const { content } = post;
    return {
      ...post,
      status: shownStatusOf(post),
      header: content.header,
      text: editableText(content),
      footer: content.footer,
      editable: post.messageIds.length > 0 && !isCard(content),
    };
  });
}
