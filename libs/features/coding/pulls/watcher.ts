import { Injectable } from '@nestjs/common';
import { Bots } from '#bots';
import { type CodingTask, Db } from '#db';
import { Refusal } from '#errors';
import { ignoring, type PullRequest, type Repository } from '#features/github';
import { Posts, slotsFrom } from '#posts';
import { Clock, DAY_MS } from '#time';
import { listed } from '../cards.js';
import { CodingSettings } from '../coding-settings.js';
import { PullRequestActions, homeOf } from './actions.js';

/** GitHub refuses to list a very large diff. Treat it as empty, so that the other pull requests are still watched. */
async function pathsIn(pulls: Repository['pulls'], number: number): Promise<Set<string>> {
  const files = (await pulls.files(number).catch(ignoring(404, 422))) ?? [];
  return new Set(files.flatMap(({ path, previousPath }) => [path, previousPath ?? path]));
}

/**
 * Reports merges, closes and conflicts on GitHub to the chat. It makes no request while none of our pull requests is
 * open.
 */
@Injectable()
export class Watcher {
  /** The paths that each pull request changes, by repository, then by pull request and head commit. */
  private readonly touched = new Map<string, Map<string, Set<string>>>();

  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly posts: Posts,
    private readonly actions: PullRequestActions,
    private readonly bots: Bots,
    private readonly clock: Clock,
  ) {}

  async watch(repo?: string): Promise<void> {
    const tasks = await this.db.codingTask.findMany({ where: { repo, prState: 'open' } });
    for (const name of new Set(tasks.map((task) => task.repo))) {
      await this.watchRepository(
        name,
        tasks.filter((task) => task.repo === name),
      ).catch(async (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        const text = `I cannot watch the pull requests in ${name}, so merges and conflicts go unreported. ${error.message}`;
        await this.posts.alert(this.db, `coding/unwatched/${name}/${Math.floor(this.clock.now() / DAY_MS)}`, { text });
      });
    }
  }

  private async watchRepository(repo: string, tasks: CodingTask[]): Promise<void> {
    const repository = this.settings.repository({ repo });
    const open = await repository.pulls.listOpen();
    const touched = await this.pathsOf(repository, open);
    for (const task of tasks) {
      const ours = touched.find(({ number }) => number === task.prNumber);
      if (!ours) await this.reportEnd(repository, task);
      for (const other of ours ? touched : []) {
        const shared = [...other.paths].filter((path) => ours?.paths.has(path));
        if (other !== ours && shared.length > 0) await this.reportConflict(task, other.number, shared);
      }
    }
  }

  private async pathsOf(
    { name, pulls }: Repository,
    open: PullRequest[],
  ): Promise<{ number: number; paths: Set<string> }[]> {
    const known = this.touched.get(name);
    const current = new Map<string, Set<string>>();
    const touched = [];
    for (const { number, headSha } of open) {
      const version = `${number}@${headSha}`;
      const paths = known?.get(version) ?? (await pathsIn(pulls, number));
      current.set(version, paths);
      touched.push({ number, paths });
    }
    this.touched.set(name, current);
    return touched;
  }

  private async reportEnd({ pulls }: Repository, task: CodingTask): Promise<void> {
    const { state, number, closedAt } = await pulls.get(task.prNumber ?? 0);
    if (state === 'open') return;
    // If the pull request ended before a restored bot was resumed, the old fleet may already have announced it.
    const wasTold = (await this.bots.quietUntil(task.bot)) > (closedAt ?? this.clock.date());
    const text = `[${state.toUpperCase()}] PR #${number} was ${state} on GitHub: ${task.title}`;
    await this.actions.conclude(task, state, wasTold ? undefined : text);
  }

  /** Reports a pair of conflicting pull requests once, in each chat that owns one of them. */
  private async reportConflict(task: CodingTask, other: number, paths: string[]): Promise<void> {
    const [first, second] = [task.prNumber ?? 0, other].toSorted((a, b) => a - b);
    await this.posts.submit(this.db, {
      ...homeOf(task),
      key: `coding/conflict/${task.repo}/${first}/${second}/${task.chatId}`,
      content: {
        text: `[CONFLICT] PRs #${first} and #${second} touch the same files: ${listed(paths)}. The owner picks.`,
        source: 'code',
        slots: slotsFrom('outside', listed(paths)),
      },
    });
  }
}
