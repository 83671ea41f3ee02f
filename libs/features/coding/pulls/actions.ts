import { Injectable } from '@nestjs/common';
import { handleJob, type Job, type JobHandler } from '#bus';
import { type CodingTask, Db, type Tx } from '#db';
import { describeError, Outage, Refusal } from '#errors';
import type { PullRequest, Repository } from '#features/github';
import { Content, type NewPost, Posts, sentPostsAmong } from '#posts';
import { shownCommit } from '../cards.js';
import { CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import type { PullRequestOrder } from '../jobs.js';

/** An outage that delays an order for longer is told to the chat. */
const PATIENCE_MS = 20_000;

/** An order, with its pull request as GitHub has it now. */
export interface Order extends PullRequestOrder {
  task: CodingTask;
  repository: Repository;
  pull: PullRequest;
  /** The same on every attempt at this order. */
  key: string;
  signal: AbortSignal;
}

export const homeOf = ({ bot, chatId, topic }: CodingTask) => ({ bot, chatId, topic });

/** What the jobs on a pull request share: loading it, answering, and keeping its cards true. */
@Injectable()
export class PullRequestActions {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly posts: Posts,
    private readonly runs: CodingRuns,
  ) {}

  /** A Refusal from `work` is explained where the order was given, as "PR #1 was not <done>". */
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
          if (error instanceof Outage && Date.now() + error.retryAfterMs > order.givenAt + PATIENCE_MS) {
            const news = `is waiting to be ${done}. I will keep trying. ${describeError(error)}`;
            await tell(order, news, `${key}/delayed`);
          }
          throw error;
        }
      },
    });
  }

  /** Posts something that offers a merge, in the task's chat unless it says otherwise. */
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

  /** Records a merge or a close, stops any further work, and tells the task's chat once. An order from elsewhere is answered too. */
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

  /** Newest first. A card that was not let out is left out, so that no edit can carry its text past the checks. */
  private cardsOf(tx: Tx, { cardIds }: CodingTask): Promise<{ id: string; content: Content }[]> {
    return sentPostsAmong(tx, cardIds);
  }
}
