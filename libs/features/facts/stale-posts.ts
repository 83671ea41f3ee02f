import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { chatsById, People } from '#bots';
import { stepsOf, turnsById } from '#conversations';
import { Db } from '#db';
import { Content, postsSentSince } from '#posts';
import type { Table } from '#records';
import { Skills } from '#skill';
import { Clock, HOUR_MS, pause } from '#time';
import { sentenceOf } from './sentence.js';
import { corrected, type Mention, mentionsOf, staleValues } from './stale.js';
import { valuesInProse } from './values/read-values.js';
import type { Stated } from './values/value.js';

export const WINDOW_MS = 48 * HOUR_MS;

/** A record as it read until `at`. Without an id, the totals above its list. */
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

/** The reverse, for a corrected wording, which has the same lines. */
export function reworded({ text }: Content, wording: string): Pick<Content, 'text' | 'footer'> {
  const [lines, textLines] = [wording.split('\n'), text.split('\n').length];
  return { text: lines.slice(0, textLines).join('\n'), footer: lines.slice(textLines).join('\n') };
}

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu));
const shared = (a: Set<string>, b: Set<string>) => [...a].filter((word) => b.has(word)).length;

/** The id in the last "#12" that stands before a value on its line. */
function numberBefore(text: string, { start }: Stated): number | undefined {
  const id = /#(\d+)[^#\n]*$/.exec(text.slice(0, start))?.[1];
  return id ? Number(id) : undefined;
}

/** Lists make up most of what a bot posts, so their lines about unchanged records are blanked before values are read. */
const withoutOtherRecords = (text: string, changes: { former: Former }[]) =>
  text.replace(/^#(\d+) [^#\n]*/gm, (line, id) =>
    changes.some(({ former }) => former.id === Number(id)) ? line : ' '.repeat(line.length),
  );

/** Finds the recent posts that state what a record used to say. */
@Injectable()
export class StalePosts {
  constructor(
    private readonly db: Db,
    private readonly people: People,
    private readonly skills: Skills,
    private readonly clock: Clock,
  ) {}

  async fixes(table: Table, formers: Former[]): Promise<Fix[]> {
    const { zone } = table;
    const changes = await changesIn(table, formers);
    if (changes.length === 0) return [];
    const suspects = [];
    for (const post of await this.recentPosts(table.bot)) {
      // Two days of posts take long to read, and chat must not wait for them.
      await pause(0);
      const was = wordingOf(post.content);
      const stated = valuesInProse(withoutOtherRecords(was, changes), zone);
      const found = changes
        .filter(({ former }) => former.at >= post.createdAt.getTime())
        .flatMap(({ former, stale }) => mentionsOf(stale, stated, zone).map((mention) => ({ ...mention, former })))
        .filter(({ stated, former }) => (numberBefore(was, stated) ?? former.id) === former.id);
      if (found.length > 0) suspects.push({ post, was, stated, found });
    }
    if (suspects.length === 0) return [];

    // Only now is the whole table worth reading, to tell which record a post meant.
    const lines = (await table.all()).map((row) => {
      const text = table.line(row);
      return { id: row.id, text, words: wordsOf(text) };
    });
    return suspects.flatMap(({ post, was, stated, found }) => {
      const mentions = found
        .map((mention) => ({ ...mention, fit: fitOf(post, was, mention, mention.former, table, lines) }))
        .filter(({ fit }) => fit >= 0)
        .toSorted((a, b) => b.fit - a.fit)
        .filter((mention, index, all) => all.findIndex((other) => other.stated === mention.stated) === index);
      return mentions.length > 0
        ? [{ postId: post.id, chat: post.chat, was, ...corrected(was, mentions, stated) }]
        : [];
    });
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
      return chat && !chat.sandbox && chat.externalId !== ownerId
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

/** The values that each former wording had, and its record no longer has. */
async function changesIn(table: Table, formers: Former[]) {
  const heading = await table.collection.heading?.(table);
  const changes = [];
  for (const former of formers) {
    const row = former.id ? await table.find(former.id) : undefined;
    const now = former.id ? row && table.line(row) : heading;
    changes.push({ former, stale: staleValues(former.text, now ?? '', table.zone) });
  }
  return changes.filter(({ stale }) => stale.length > 0);
}

/** How many words tie a stated value to the record. Negative if it is more likely about something else. */
function fitOf(
  { question, trace }: SentPost,
  text: string,
  { stated, was }: Mention,
  former: Former,
  { collection }: Table,
  lines: { id: number; text: string; words: Set<string> }[],
): number {
  const { before, after } = sentenceOf(text, stated);
  const [sentence, context] = [wordsOf(`${before} ${after}`), wordsOf(`${text} ${question}`)];
  const fitTo = (words: Set<string>) => 2 * shared(words, sentence) + shared(words, context);
  const fit = fitTo(wordsOf(former.text));
  if (numberBefore(text, stated)) return fit;

  const others = lines.filter(({ id }) => id !== former.id);
  // Unrelated things often share a date or a time, so these need a clear sign.
  const isCommon = stated.kind === 'date' || stated.kind === 'time';
  if (isCommon && others.some(({ words }) => fitTo(words) > fit)) return -1;
  // Between a record and a total that are equal, the record is meant.
  const winsTies = former.id !== undefined && !isCommon;
  const rivalFits = others.filter((line) => line.text.includes(was.text)).map(({ words }) => fitTo(words));
  if (rivalFits.some((rival) => rival > fit || (rival === fit && !winsTies))) return -1;
  const isAbout = `${text} ${question} ${JSON.stringify(trace)}`.toLowerCase().includes(collection.noun);
  return isCommon && fit === 0 && !isAbout ? -1 : fit;
}
