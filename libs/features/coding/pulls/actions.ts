import { Injectable } from '@nestjs/common';
import { handleJob, type Job, type JobHandler } from '#bus';
import { type CodingTask, Db, type Tx } from '#db';
import { describeError, Outage, Refusal } from '#errors';
import type { PullRequest, Repository } from '#features/github';
import { Content, type NewPost, Posts, sentPostsAmong } from '#posts';
import { Clock } from '#time';
import { shownCommit } from '../cards.js';
import { CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import type { PullRequestOrder } from '../jobs.js';

/** If an outage delays a request for longer than this, the chat is told. */
const PATIENCE_MS = 20_000;

/** A request, with the current state of its pull request on GitHub. */
export interface Order extends PullRequestOrder {
  task: CodingTask;
  repository: Repository;
  pull: PullRequest;
  /** The same on every attempt at this request. */
  key: string;
  signal: AbortSignal;
}

export const homeOf = ({ bot, chatId, topic }: CodingTask) => ({ bot, chatId, topic });

/** What the jobs on a pull request share: loading it, answering in the chat, and updating its cards. */
@Injectable()
export class PullRequestActions {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly posts: Posts,
    private readonly runs: CodingRuns,
    private readonly clock: Clock,
  ) {}

  /** If `work` throws a Refusal, the chat that asked is told "PR #1 was not <done>", with the reason. */
  handle(job: Job<PullRequestOrder>, done: string, work: (order: Order) => Promise<void>): JobHandler {
    const load = (id: number) => this.db.codingTask.findUniqueOrThrow({ where: { id } });
    const tell = async ({ taskId, from }: PullRequestOrder, news: string, key?: string) => {
      const text = `PR #${(await load(taskId)).prNumber} ${news}`;
      await this.posts.submit(this.db, { ...from, key, content: { text, source: 'trusted' } });
    };
    return handleJob(job, {
      giveUp: (order, error) => tell(order, `may not have been ${done}: the work kept failing. ${error}`),
      run: async (order, { id, signal }) => {
        const key = `coding/order/${id}`;
        try {
          const task = await load(order.taskId);
          const repository = this.settings.repository(task);
          await work({ ...order, task, repository, pull: await repository.pulls.get(task.prNumber ?? 0), key, signal });
        } catch (error) {
          if (error instanceof Refusal) return await tell(order, `was not ${done}. ${describeError(error)}`, key);
          if (error instanceof Outage && this.clock.now() + error.retryAfterMs > order.givenAt + PATIENCE_MS) {
            const news = `is waiting to be ${done}. I will keep trying. ${describeError(error)}`;
            await tell(order, news, `${key}/delayed`);
          }
          throw error;
        }
      },
    });
  }

  /** Posts a card that offers a merge. It goes to the task's chat unless `post` names another. */
  showCard(within: Tx, task: CodingTask, post: Pick<NewPost, 'content'> & Partial<NewPost>): Promise<void> {
    return this.db.transact(async (tx) => {
      const id = await this.posts.submit(tx, { ...homeOf(task), ...post });
      await tx.codingTask.update({ where: { id: task.id }, data: { cardIds: { push: id } } });
    }, within);
  }

  /** The commit on the newest card that has reached a chat. */
  async lastShown(task: CodingTask): Promise<string | undefined> {
    return (await this.cardsOf(this.db, task)).map(({ content }) => shownCommit(content)).find(Boolean);
  }

  /**
   * Records a merge or a close, stops further work, and tells the task's chat once. If the request came from another
   * chat, it is answered there too.
   */
  conclude(task: CodingTask, state: 'merged' | 'closed', text: string | undefined, order?: Order): Promise<void> {
    return this.db.transact(async (tx) => {
      const { count } = await tx.codingTask.updateMany({
        where: { id: task.id, prState: { not: state } },
        data: { prState: state },
      });
      if (text && order && (count === 0 || order.from.chatId !== task.chatId))
        await this.posts.submit(tx, { ...order.from, key: order.key, content: { text, source: 'trusted' } });
      if (count === 0) return;
      await this.runs.cancelAll(tx, task.id, `PR #${task.prNumber} being ${state}`);
      const key = order?.from.chatId === task.chatId ? order.key : undefined;
      if (text) await this.posts.submit(tx, { ...homeOf(task), key, content: { text, source: 'trusted' } });
      for (const { id, content } of await this.cardsOf(tx, task))
        await this.posts.edit(tx, id, { ...content, buttons: undefined });
    });
  }

  /**
   * The task's cards, newest first. Blocked cards are skipped, so that an edit cannot post text that failed the checks.
   */
  private cardsOf(tx: Tx, { cardIds }: CodingTask): Promise<{ id: string; content: Content }[]> {
    return sentPostsAmong(tx, cardIds);
  }
}
