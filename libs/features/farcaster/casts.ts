import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, isPlaygroundChat } from '#bots';
import { defineJob, handleJob, Jobs } from '#bus';
import { Db, type Post, type Tx } from '#db';
import { Outage, Refusal } from '#errors';
import { Schedule } from '#features/schedule';
import { Content, getPost, Posts, type StoredPost } from '#posts';
import { clip } from '#text';
import { Clock, HOUR_MS, MINUTE_MS } from '#time';
import { asCast, CAST_BYTES } from './cast-text.js';
import { Neynar } from './neynar.js';

/** A cast is given up after this long: news goes stale, and Neynar may have forgotten the idempotency key. */
const GIVE_UP_AFTER_MS = HOUR_MS;
const IDEM_LENGTH = 16;

const CAST = defineJob({ name: 'farcaster.cast', host: 'telegram-egress', payload: z.object({ postId: z.uuid() }) });

type Subject = Pick<Post, 'bot' | 'chatId'>;

/** Casts posts to Farcaster. A cast only repeats a post that was sent, so the guardrail has always checked its text. */
@Injectable()
export class Casts {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly neynar: Neynar,
    private readonly clock: Clock,
    schedule: Schedule,
  ) {
    schedule.onSend(async (tx, { cast, content }, postId) => {
      if (cast) await this.addIfItFits(tx, postId, content);
    });
  }

  readonly job = handleJob(CAST, { run: ({ postId }, { id, signal }) => this.run(postId, id, signal) });

  /** Whether approving one of the bot's announcements there also casts it. */
  async comeWithApproval(tx: Tx, post: Subject): Promise<boolean> {
    const { with_approval } = this.bots.get(post.bot).options('farcaster', this.neynar.options);
    return with_approval && !(await this.obstacleTo(tx, post));
  }

  async obstacleTo(tx: Tx, { bot: name, chatId }: Subject): Promise<string | undefined> {
    const bot = this.bots.get(name);
    if (!bot.triggers.skills.includes('farcaster')) return `${name} does not have the farcaster skill.`;
    const missing = this.neynar.missingFor(bot);
    if (missing.length > 0) return `Set ${missing.join(' and ')} first.`;
    return (await isPlaygroundChat(tx, chatId)) ? 'Playground posts are never cast.' : undefined;
  }

  /** Casts the post once it has gone out. False if that is done or under way already. */
  async add(tx: Tx, postId: string): Promise<boolean> {
    await tx.cast.deleteMany({ where: { postId, failure: { not: null } } });
    const { count } = await tx.cast.createMany({ data: { postId }, skipDuplicates: true });
    if (count > 0) await this.jobs.add(tx, CAST, { postId });
    return count > 0;
  }

  /** Skips a post that is too long without a notice, because its card already said that it would not be cast. */
  async addIfItFits(tx: Tx, postId: string, content: Content): Promise<void> {
    if (asCast(content)) await this.add(tx, postId);
  }

  private async run(postId: string, jobId: number, signal: AbortSignal): Promise<void> {
    const cast = await this.db.cast.findUnique({ where: { postId } });
    if (!cast || cast.hash || cast.failure) return;
    const post = await getPost(this.db, postId);
    const waitedMs = this.clock.now() - cast.requestedAt.getTime();
    try {
      const hash = await this.publish(post, waitedMs, signal);
      await this.db.cast.update({ where: { postId }, data: { hash } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await this.giveUp(post, error.message, jobId);
    }
  }

  private async publish(post: StoredPost, waitedMs: number, signal: AbortSignal): Promise<string> {
    if (waitedMs > GIVE_UP_AFTER_MS) throw new Refusal('An hour has passed without word that it arrived.');
    if (post.status === 'silenced' || post.status === 'failed') throw new Refusal('The post itself did not go out.');
    if (post.status !== 'sent' && post.status !== 'unknown')
      throw new Outage('The post itself has not gone out yet.', Math.min(200 + waitedMs, MINUTE_MS));

    const obstacle = await this.obstacleTo(this.db, post);
    if (obstacle) throw new Refusal(obstacle);
    const cast = asCast(post.content);
    if (!cast) throw new Refusal(`It is longer than Farcaster's ${CAST_BYTES} bytes.`);
    const idem = createHash('sha256').update(post.id).digest('hex').slice(0, IDEM_LENGTH);
    return this.neynar.publish(this.bots.get(post.bot), { ...cast, idem }, signal);
  }

  private giveUp({ id, bot, status, content }: StoredPost, failure: string, jobId: number): Promise<void> {
    return this.db.transact(async (tx) => {
      await tx.cast.update({ where: { postId: id }, data: { failure } });
      if (status === 'silenced') return;
      await this.posts.alert(tx, `cast:${jobId}`, {
        header: `I could not cast this post by ${bot}. ${failure}`,
        text: clip(content.text, 300),
        buttons: [[{ label: 'Try again', operation: 'farcaster.retry', input: { postId: id } }]],
      });
    });
  }
}
