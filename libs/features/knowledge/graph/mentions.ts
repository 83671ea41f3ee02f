import { Injectable } from '@nestjs/common';
import { Bots, conversationLane } from '#bots';
import { dropFromHistory, repliesAfter, turnsById, type Update } from '#conversations';
import { Db, type Entry, type Tx } from '#db';
import { Content, Posts } from '#posts';
import { type UnsentReply, Withdrawals } from '#skill';
import { wordsOf } from '#text';
import { PROMOTED, RowId, textOf } from '../entry.js';

type Quoted = NonNullable<Update['repliedTo']>;

/** Matches an entry's number in a citation, a card, a notice or a line of /contributions. */
const NAMING =
  /#(\d+)(?= by | (?:fact|project|doc), )|(?:^Contribution #|^Your contribution #|\/curate reject )(\d+)/gm;
const CONTRIBUTING = /^(?:@\w+\s+)?\/contribute\b/i;

const namedIn = (text: string) =>
  [...text.matchAll(NAMING)].flatMap(([, cited, headed]) => RowId.safeParse(cited ?? headed).data ?? []);

/** Returns a test of whether a text shares a word with any of the entries. Stop words do not count. */
async function sharedWordTest(tx: Tx, entries: Entry[]): Promise<(text: string) => boolean> {
  const all = entries.flatMap((entry) => wordsOf(textOf(entry), 'query'));
  const meaningful = await tx.$queryRaw<{ word: string }[]>`
    SELECT DISTINCT word FROM unnest(${all}::text[]) word WHERE ts_lexize('english_stem', word) <> '{}'`;
  const words = new Set(meaningful.map(({ word }) => word));
  return (text) => wordsOf(text, 'query').some((word) => words.has(word));
}

/** The ids of the turns whose prompt held one of these entries. */
async function turnsShown(tx: Tx, entryIds: number[]): Promise<string[]> {
  const showings = await tx.entryShowing.findMany({ where: { entryId: { in: entryIds } } });
  return showings.map(({ turnId }) => turnId);
}

/**
 * Tracks which turns saw which entries, so that a retracted or unreviewed entry cannot get into a prompt through the
 * history or a quoted message.
 */
@Injectable()
export class EntryMentions {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly withdrawals: Withdrawals,
  ) {}

  /**
   * Records that the turn's prompt holds these entries, and returns those that have not been retracted since they were
   * read. The row lock waits for a running retraction, which would otherwise miss this record.
   */
  async note<Shown extends { id: number }>(tx: Tx, turnId: string | undefined, entries: Shown[]): Promise<Shown[]> {
    if (!turnId || entries.length === 0) return entries;
    const kept = await tx.$queryRaw<{ id: number }[]>`
      WITH kept AS (
        SELECT id FROM "Entry" WHERE id = ANY (${entries.map(({ id }) => id)}::int[]) AND status <> 'retracted' ORDER BY id FOR SHARE),
      noted AS (INSERT INTO "EntryShowing" ("entryId", "turnId") SELECT id, ${turnId}::uuid FROM kept ON CONFLICT DO NOTHING)
      SELECT id FROM kept`;
    return entries.filter((entry) => kept.some(({ id }) => id === entry.id));
  }

  /** The update as a model may see it: without the message replied to, if that shows an entry that is not in the graph. */
  async vetted(update: Update): Promise<Update> {
    const { repliedTo, turnId } = update;
    if (!repliedTo) return update;
    const without = (withheld: string) => ({ ...update, repliedTo: { ...repliedTo, text: '', withheld } });
    if (CONTRIBUTING.test(repliedTo.text)) return without('it is a contribution, which counts only once it is curated');
    if (!repliedTo.isBot && !repliedTo.forwarded) return update;

    const shown = await this.shownIn(repliedTo, update);
    const hidden = shown.find(({ status }) => !PROMOTED.includes(status));
    if (hidden) return without(`it concerns contribution #${hidden.id}, which is ${hidden.status}`);
    const kept = await this.note(this.db, turnId, shown);
    return kept.length === shown.length ? update : without('it concerns a contribution that has been retracted');
  }

  /** Stops the unsent replies that drew on these entries, and takes the sent ones out of their conversations' history. */
  async forget(tx: Tx, entries: Entry[]): Promise<void> {
    await this.withdrawUnsent(tx, entries);
    const where = { entryId: { in: entries.map(({ id }) => id) } };
    const shown = new Set((await tx.entryShowing.findMany({ where, distinct: 'entryId' })).map((row) => row.entryId));
    for (const entry of entries.filter(({ id }) => shown.has(id))) await this.noteEchoes(tx, entry);
    await dropFromHistory(tx, await turnsShown(tx, [...shown]));
  }

  /**
   * Withdraws the unsent replies whose prompt held one of the entries, that cite one, or that may repeat one from the
   * history.
   */
  private async withdrawUnsent(tx: Tx, entries: Entry[]): Promise<void> {
    const ids = entries.map(({ id }) => id);
    const turns = [...(await turnsById(tx, await turnsShown(tx, ids))).values()];
    const given = new Set(turns.map(({ id }) => id));
    const told = new Set(turns.filter(({ reply }) => reply !== null).map((turn) => conversationLane(turn.bot, turn)));
    const isEcho = await sharedWordTest(tx, entries);
    const mayEcho = (reply: UnsentReply) =>
      reply.isPersonas &&
      told.has(conversationLane(reply.bot, reply)) &&
      (reply.text === undefined || isEcho(reply.text));
    await this.withdrawals.withdraw(
      tx,
      (reply) => given.has(reply.turnId) || namedIn(reply.text ?? '').some((id) => ids.includes(id)) || mayEcho(reply),
    );
  }

  /**
   * A later reply may repeat the entry from the history. We assume that it does if they share a word other than a stop
   * word.
   */
  private async noteEchoes(tx: Tx, entry: Entry): Promise<void> {
    const isEcho = await sharedWordTest(tx, [entry]);
    const later = await repliesAfter(tx, await turnsShown(tx, [entry.id]));
    const echoes = later.filter(({ reply }) => isEcho(reply));
    await tx.entryShowing.createMany({
      data: echoes.map(({ id }) => ({ entryId: entry.id, turnId: id })),
      skipDuplicates: true,
    });
  }

  /**
   * The entries that a quoted message shows. We read the quoted text, since the post may be forwarded or deleted, and
   * also the stored post, since the message may be only one part of it.
   */
  private async shownIn({ from, isOwn, messageId, text }: Quoted, { bot, chatId }: Update) {
    const writer = isOwn ? bot : this.bots.findByAccount(from.id)?.name;
    const post = writer ? await this.posts.byMessage(writer, chatId, messageId) : null;
    const content = post && Content.parse(post.content);
    const named = namedIn([text, content?.header, content?.text, content?.footer].join('\n'));
    if (named.length === 0 && !post?.turnId) return [];
    return this.db.$queryRaw<Pick<Entry, 'id' | 'status'>[]>`
      SELECT id, status::text FROM "Entry"
      WHERE id = ANY (${named}::int[] || ARRAY(SELECT "entryId" FROM "EntryShowing" WHERE "turnId" = ${post?.turnId ?? null}::uuid))
      ORDER BY id`;
  }
}
