import { Injectable } from '@nestjs/common';
import { Approvals, approvalsOfPosts } from '#approvals';
import { Bots, Chats, type Place } from '#bots';
import { type BotConfig, Settings } from '#config';
import { Db, jsonb, Prisma, type ScheduledPost, type Tx } from '#db';
import { Content, postIdsAwaitingApproval, Posts, type Source } from '#posts';
import { showTime } from '#records';
import { clip } from '#text';
import { Clock, DAY_MS } from '#time';

const BATCH = 50;
/** How long a post that has gone out is remembered, so that planning it again does not repeat it. */
const REMEMBERED_DAYS = 400;

export interface PlannedPost {
  /**
   * Names this post among its event's posts. Each slot is sent once. To send it again when the event moves, put the
   * event's time in the name.
   */
  slot: string;
  at: Date;
  /** After this it is too late, and is not sent. */
  until: Date;
  /** A template, or a model's text that has been checked and approved. */
  content: Content & { source: Source };
  /** By default, the group that is the bot's home when the post is sent. */
  place?: Place;
  /** Somebody has approved this exact text, so a supervised bot does not ask again. */
  approved?: boolean;
  /** Also wanted on Farcaster. */
  cast?: boolean;
}

/** An event, such as `battles/12`. */
export interface Subject {
  bot: string;
  subject: string;
}

export type WaitingPost = Subject & PlannedPost;

interface Waiting {
  bot?: string;
  subjects?: string[];
  before?: Date;
  limit?: number;
}

/** Runs exactly once for each post, in the transaction that hands it to the guardrail. */
export type SendListener = (tx: Tx, post: WaitingPost, postId: string) => Promise<void>;

const store = (posts: WaitingPost[]) => Prisma.sql`
  INSERT INTO "ScheduledPost" AS s (bot, subject, slot, at, until, content, "chatId", topic, approved, "cast")
  SELECT bot, subject, slot, at, until, content, (place ->> 'chatId')::int, coalesce((place ->> 'topic')::int, 0),
    coalesce(approved, false), coalesce("cast", false)
  FROM jsonb_to_recordset(${jsonb(posts)}) AS r(
    bot text, subject text, slot text, at timestamptz, until timestamptz, content jsonb, place jsonb, approved boolean, "cast" boolean)
  WHERE until > now()
  ON CONFLICT (bot, subject, slot) DO UPDATE SET at = excluded.at, until = excluded.until, content = excluded.content,
    "chatId" = excluded."chatId", topic = excluded.topic, approved = excluded.approved, "cast" = excluded."cast"
  WHERE s."postId" IS NULL`;

// A post that is held for approval has not gone out yet, so it is dropped too if its plan has changed.
const dropOutdated = (plans: (Subject & { posts: PlannedPost[] })[], held: string[]) => Prisma.sql`
  WITH plans AS (SELECT * FROM jsonb_to_recordset(${jsonb(plans)}) AS r(bot text, subject text, posts jsonb))
  DELETE FROM "ScheduledPost" s USING plans p
  WHERE s.bot = p.bot AND s.subject = p.subject AND (s."postId" IS NULL OR (
    ${jsonb(held)} ? s."postId"::text
    AND NOT p.posts @> jsonb_build_array(jsonb_build_object('slot', s.slot, 'content', s.content))))
  RETURNING s."postId"`;

function waitingPostOf({ chatId, topic, content, postId: _, ...rest }: ScheduledPost): WaitingPost {
  // Rows from 0.1.0 name no source. They were all made from records, or approved.
  const { source = 'trusted', ...words } = Content.parse(content);
  return { ...rest, content: { ...words, source }, place: chatId === null ? undefined : { chatId, topic } };
}

export function showWaiting({ at, content }: WaitingPost, zone: string): string {
  return `${showTime(at, zone)}: ${clip(content.text.replace(/\s+/g, ' '), 120)}`;
}

/** Stores posts that are planned for later, and submits each when its time comes. */
@Injectable()
export class Schedule {
  private readonly listeners: SendListener[] = [];

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly posts: Posts,
    private readonly approvals: Approvals,
    private readonly clock: Clock,
  ) {}

  /**
   * Replaces each subject's waiting posts with these. Call it whenever the event changes. An empty list cancels
   * them.
   */
  async plan(tx: Tx, plans: (Subject & { posts: PlannedPost[] })[]): Promise<void> {
    if (plans.length === 0) return;
    const held = await postIdsAwaitingApproval(tx);
    const dropped = await tx.$queryRaw<{ postId: string | null }[]>(dropOutdated(plans, held));
    const cards = await approvalsOfPosts(
      tx,
      dropped.flatMap(({ postId }) => postId ?? []),
    );
    for (const { id } of cards) await this.approvals.withdraw(tx, id, 'Its event has changed.');
    await this.add(
      tx,
      plans.flatMap(({ bot, subject, posts }) => posts.map((post) => ({ ...post, bot, subject }))),
    );
  }

  /** Adds or changes these posts, and keeps the other posts of their subjects. */
  async add(tx: Tx, posts: WaitingPost[]): Promise<void> {
    if (posts.length > 0) await tx.$executeRaw(store(posts));
  }

  /** The posts that have not gone out, soonest first. */
  async waiting(tx: Tx, { bot, subjects, before, limit }: Waiting): Promise<WaitingPost[]> {
    const where = { bot, postId: null, at: { lt: before }, until: { gt: this.clock.date() } };
    const wanted = new Set(subjects);
    // An import can name more subjects than a statement can bind, so a long list is filtered after the query.
    const subject = subjects && subjects.length <= 1000 ? { in: subjects } : undefined;
    const rows = await tx.scheduledPost.findMany({ where: { ...where, subject }, orderBy: { at: 'asc' }, take: limit });
    return rows.filter((row) => !subjects || wanted.has(row.subject)).map(waitingPostOf);
  }

  /** The slots that are taken for this subject, by posts that wait or have gone out. */
  async slotsOf(tx: Tx, { bot, subject }: Subject): Promise<string[]> {
    return (await tx.scheduledPost.findMany({ where: { bot, subject }, select: { slot: true } })).map(
      ({ slot }) => slot,
    );
  }

  onSend(listener: SendListener): void {
    this.listeners.push(listener);
  }

  async sendDue(): Promise<void> {
    const due = await this.db.scheduledPost.groupBy({
      by: ['bot'],
      where: { postId: null, at: { lte: this.clock.date() }, bot: { in: this.bots.all.map(({ name }) => name) } },
    });
    for (const { bot } of due) {
      const isPaused = (await this.bots.status(bot)) === 'paused';
      await this.db.transact(async (tx) => {
        const missed = await this.dropMissed(tx, bot);
        // A paused bot's posts stay in the schedule, where a change to their event still updates them.
        if (isPaused) return;
        const home = await this.chats.homeOf(this.bots.get(bot), tx);
        await this.reportMissed(
          tx,
          missed.filter(({ place }) => place ?? home),
        );
        await this.send(tx, this.bots.get(bot), home);
      });
    }
  }

  async prune(): Promise<void> {
    const forgotten = this.clock.ago(REMEMBERED_DAYS * DAY_MS);
    await this.db.scheduledPost.deleteMany({
      where: { OR: [{ postId: null, until: { lt: this.clock.date() } }, { until: { lt: forgotten } }] },
    });
  }

  /** Removes the posts whose time ran out. Those that a restore held back may have gone out, so they are left alone. */
  private async dropMissed(tx: Tx, bot: string): Promise<WaitingPost[]> {
    const rows = await tx.$queryRaw<ScheduledPost[]>`
      DELETE FROM "ScheduledPost" WHERE bot = ${bot} AND "postId" IS NULL AND until <= now()
        AND at >= ${await this.bots.quietUntil(bot, tx)}
      RETURNING *`;
    return rows.map(waitingPostOf);
  }

  private async reportMissed(tx: Tx, [first, ...others]: WaitingPost[]): Promise<void> {
    if (!first) return;
    const { bot, subject, slot, at } = first;
    const what = others.length > 0 ? `${others.length + 1} scheduled posts` : 'a scheduled post';
    const text = `${bot} missed ${what}, most likely while the fleet was down. One was due ${showTime(at, this.settings.zone)}.`;
    await this.posts.alert(tx, `missed:${bot}:${subject}:${slot}`, { text });
  }

  private async send(tx: Tx, bot: BotConfig, home: Place | undefined): Promise<void> {
    const rows = await tx.$queryRaw<ScheduledPost[]>`
      SELECT * FROM "ScheduledPost"
      WHERE bot = ${bot.name} AND "postId" IS NULL AND at <= now() AND until > now() AND ("chatId" IS NOT NULL OR ${home !== undefined})
        AND at >= ${await this.bots.quietUntil(bot.name, tx)}
      ORDER BY at, subject, slot LIMIT ${BATCH} FOR UPDATE SKIP LOCKED`;
    for (const post of rows.map(waitingPostOf)) {
      const { subject, slot, content, until, approved, place = home } = post;
      if (!place) continue;
      const postId = await this.posts.submit(tx, {
        ...place,
        bot: bot.name,
        content,
        unprompted: true,
        expiresAt: until.getTime(),
        approval: approved ? 'given' : undefined,
      });
      await tx.scheduledPost.updateMany({ where: { bot: bot.name, subject, slot }, data: { postId } });
      for (const listener of this.listeners) await listener(tx, post, postId);
    }
  }
}
