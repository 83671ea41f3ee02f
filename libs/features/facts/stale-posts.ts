import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { chatsById, People } from '#bots';
import { Channels } from '#channel';
import { stepsOf, turnsById } from '#conversations';
import { Db } from '#db';
import { Content, postsSentSince } from '#posts';
import type { Table } from '#records';
import { Skills } from '#skill';
import { Clock, HOUR_MS, pause } from '#time';
import { type Current, relisted } from './stale-listings.js';
import { type Line, lineOf, nameIn, ownershipOf } from './stale-ownership.js';
import { CORRECTED, corrected, type Correction, mentionsOf, type StaleValue, staleValues } from './stale.js';
import { valuesInProse } from './values/read-values.js';
import type { Stated } from './values/value.js';

export const WINDOW_MS = 48 * HOUR_MS;

/** How a record read until `at`. With no `id`, it is how the table's totals read. */
export const Former = z.object({
  id: z.int().optional(),
  version: z.int().optional(),
  text: z.string(),
  at: z.number(),
});
export type Former = z.infer<typeof Former>;

export const Fix = z.object({
  postId: z.uuid(),
  chat: z.string(),
  was: z.string(),
  text: z.string(),
  note: z.string(),
});
export type Fix = z.infer<typeof Fix>;

interface Change {
  former: Former;
  stale: StaleValue[];
}

interface SentPost {
  id: string;
  chat: string;
  content: Content;
  createdAt: Date;
  question: string | null;
  trace: { stage: string; verdict: string; reason?: string }[] | null;
}

/** Code may print a record's values in the footer, so that is searched too. */
export const wordingOf = ({ text, footer }: Content) => (footer ? `${text}\n${footer}` : text);

/** Splits a corrected wording back into text and footer. The footer keeps its number of lines. */
export function reworded({ footer }: Content, wording: string): Pick<Content, 'text' | 'footer'> {
  const lines = wording.split('\n');
  const footerLines = lines.splice(lines.length - (footer ? footer.split('\n').length : 0));
  return { text: lines.join('\n'), footer: footerLines.join('\n') };
}

/** Lists make up most of what a bot posts, so their lines about unchanged records are blanked before values are read. */
const withoutOtherRecords = (text: string, changes: Change[]) =>
  text.replace(/^#(\d+) [^#\n]*/gm, (line, id) =>
    changes.some(({ former }) => former.id === Number(id)) ? line : ' '.repeat(line.length),
  );

/** Finds the recent posts that state what a record used to say. */
@Injectable()
export class StalePosts {
  constructor(
    private readonly db: Db,
    private readonly channels: Channels,
    private readonly people: People,
    private readonly skills: Skills,
    private readonly clock: Clock,
  ) {}

  async fixes(table: Table, formers: Former[]): Promise<Fix[]> {
    const heading = await table.collection.heading?.(table);
    const changes = await changesIn(table, formers, heading);
    if (changes.length === 0) return [];
    const posts = await this.recentPosts(table.bot);
    if (posts.length === 0) return [];

    const rows = await table.all();
    const current = { table, heading, rows: new Map(rows.map((row) => [row.id, row])) };
    const lines = [
      ...rows.map((row) => lineOf(row.id, table.line(row))),
      ...formers.flatMap(({ id, text }) => (id ? lineOf(id, text) : [])),
    ];
    const fixes: Fix[] = [];
    for (const post of posts) {
      // Yields to the event loop, so that reading two days of posts does not delay chat.
      await pause(0);
      const since = changes.filter(({ former }) => former.at >= post.createdAt.getTime());
      const was = wordingOf(post.content);
      const fix = since.length > 0 && (fixList(post, current, since) ?? fixProse(post, current, since, lines));
      if (fix && (fix.text !== was || fix.note !== CORRECTED))
        fixes.push({ postId: post.id, chat: post.chat, was, ...fix });
    }
    return fixes;
  }

  /** Leaves out the playground, the owner's own chat, refusals, and the receipts of commands that changed something. */
  private async recentPosts(bot: string): Promise<SentPost[]> {
    const { ownerId } = await this.people.fleet(this.db);
    const sent = await postsSentSince(this.db, bot, this.clock.ago(WINDOW_MS));
    const turns = await turnsById(
      this.db,
      sent.flatMap(({ turnId }) => turnId ?? []),
    );
    const chats = await chatsById(
      this.db,
      sent.map(({ chatId }) => chatId),
    );
    const posts = sent.flatMap(({ id, chatId, turnId, content, createdAt }): SentPost[] => {
      if (content.onReply) return [];
      const turn = turns.get(turnId ?? '');
      const chat = chats.get(chatId);
      return chat && !chat.sandbox && !this.channels.isDmOf(chat, ownerId)
        ? [
            {
              id,
              chat: chat.title,
              content,
              createdAt,
              question: turn?.text ?? null,
              trace: turn ? stepsOf(turn) : null,
            },
          ]
        : [];
    });
    return posts.filter(
      ({ trace }) =>
        !trace?.some(
          ({ stage, verdict, reason = '' }) =>
            stage === 'command' && (verdict !== 'ran' || this.skills.find(reason)?.operation.writes),
        ),
    );
  }
}

/** For each former wording, the values that its record no longer has. */
async function changesIn(table: Table, formers: Former[], heading?: string): Promise<Change[]> {
  const changes: Change[] = [];
  for (const former of formers) {
    const row = former.id ? await table.find(former.id) : undefined;
    const now = former.id ? row && table.line(row) : heading;
    changes.push({ former, stale: staleValues(former.text, now ?? '', table.zone) });
  }
  return changes.filter(({ stale }) => stale.length > 0);
}

function fixList({ content }: SentPost, current: Current, changes: Change[]): Correction | undefined {
  const formers = changes.map(({ former }) => former);
  const text = relisted(content.text, current, formers);
  return text === undefined ? undefined : { text: wordingOf({ ...content, text }), note: CORRECTED };
}

function fixProse(
  post: SentPost,
  { table, heading }: Current,
  changes: Change[],
  lines: Line[],
): Correction | undefined {
  const text = wordingOf(post.content);
  const question = post.question ?? '';
  const isOnTopic = `${text} ${question} ${JSON.stringify(post.trace)}`.toLowerCase().includes(table.collection.noun);
  const stated = valuesInProse(withoutOtherRecords(text, changes), table.zone);
  const found = changes.flatMap(({ former, stale }) =>
    mentionsOf(stale, stated, table.zone).flatMap((mention) => {
      const ownership = ownershipOf(mention, former.id, { text, question, isOnTopic, lines });
      const record = former.id ? { name: nameIn(former.text), stale } : undefined;
      return ownership === 'unrelated' ? [] : [{ ...mention, record, isSure: ownership === 'sure' }];
    }),
  );
  if (found.length === 0) return undefined;

  // An amount that no record explains may be a total from before an earlier change.
  const isExplained = (value: Stated) =>
    found.some((mention) => mention.stated === value) ||
    [heading, ...lines.map((line) => line.text)].some((wording) => wording?.includes(value.text));
  const doubtsTotals = stated.some((value) => value.kind === 'money' && !isExplained(value));
  return corrected(text, found, stated, { heading, doubtsTotals });
}
