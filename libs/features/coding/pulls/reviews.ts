import { Injectable } from '@nestjs/common';
import { Bots } from '#bots';
import { Jobs } from '#bus';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import type { ChangedFile } from '#features/github';
import { findPost, isOnItsWay, type NewPost, slotsFrom } from '#posts';
import { redactSecrets } from '#secrets';
import { Writer } from '#skill';
import { clip } from '#text';
import { listed, offer } from '../cards.js';
import { laneFor, PullRequestOrder, REVIEW, REVIEW_SENT } from '../jobs.js';
import { describeChecks } from './checks.js';
import { PullRequestActions, type Order } from './actions.js';

const LONGEST_DIFF = 60_000;
const SHORTEST_PATCH = 300;
const TASK = `Summarise this diff for the person who must decide whether to merge it, in under 120 words: what changes, in which files, and anything risky or beyond the request. Describe only what the diff shows, and say so if part of it was cut.`;

/** Each file gets a share of the size limit, so that one generated file cannot crowd out the rest. */
function diffOf(files: ChangedFile[]): string {
  const length = files.reduce((total, { patch = '' }) => total + patch.length, 0);
  const share = length > LONGEST_DIFF ? Math.max(Math.floor(LONGEST_DIFF / files.length), SHORTEST_PATCH) : Infinity;
  const sections = files.map(({ path, patch = '(not shown)' }) => `File ${path}\n${clip(patch, share)}`);
  return redactSecrets(clip(sections.join('\n\n'), LONGEST_DIFF * 1.5));
}

/**
 * Reviews a pull request. The summary is written and checked once for each commit, but CI results are read every time.
 */
@Injectable()
export class Reviews {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly bots: Bots,
    private readonly writer: Writer,
    private readonly actions: PullRequestActions,
  ) {}

  async review(order: Order): Promise<void> {
    const { task, pull, repository, from, key } = order;
    if (pull.state !== 'open') throw new Refusal(`It is ${pull.state}.`);
    const [files, checks] = await Promise.all([
      repository.pulls.files(pull.number),
      repository.pulls.checks(pull.headSha),
    ]);
    // GitHub lists the files of the current head, so make sure that the head has not moved since it was read.
    if ((await repository.pulls.get(pull.number)).headSha !== pull.headSha) throw new Outage('The branch is moving.');

    const sum = (side: 'additions' | 'deletions') => files.reduce((total, file) => total + file[side], 0);
    const paths = listed(files.map(({ path }) => path));
    const frame = {
      source: 'code' as const,
      slots: slotsFrom('model', paths),
      header: `Review of PR #${pull.number}, commit ${pull.headSha.slice(0, 7)}`,
      footer: `+${sum('additions')} −${sum('deletions')} in ${paths}\n${describeChecks(checks)}`,
      ...offer(task, pull.headSha),
    };
    const { content, ...post } = await this.summary(order, files);
    await this.db.transact(async (tx) => {
      await this.actions.showCard(tx, task, { ...from, key, ...post, content: { ...content, ...frame } });
      if (post.generation && post.key)
        await this.jobs.add(tx, REVIEW_SENT, { order: PullRequestOrder.parse(order), postKey: post.key });
    });
  }

  /** If the guardrail blocked the summary, queues the review again, and it is then sent without one. */
  async followUp(order: PullRequestOrder, postKey: string, jobId: number): Promise<void> {
    const post = await findPost(this.db, { key: postKey });
    if (post?.status === 'checking') throw new Outage('The summary is being checked.', 1000);
    if (post?.status === 'silenced')
      await this.jobs.add(this.db, REVIEW, order, { key: `coding/again/${jobId}`, lane: laneFor(order) });
  }

  private async summary(
    { task, pull, from, memberId, signal }: Order,
    files: ChangedFile[],
  ): Promise<Pick<NewPost, 'content' | 'generation' | 'key'>> {
    const key = `coding/${task.id}/review/${pull.headSha}`;
    const first = await findPost(this.db, { key });
    // A review that is still being sent answers this request too. Reusing its key prevents a second post.
    const isComing = first && isOnItsWay(first);
    if (isComing && first.chatId === from.chatId && first.topic === from.topic) return { key, content: { text: '' } };
    if (isComing) throw new Outage('Its summary is still being checked.');
    if (first?.status === 'sent') return { content: { text: first.content.text, markdown: true } };
    if (first) return { content: { text: `Its summary could not be posted. Read the diff at ${pull.url}/files` } };

    const bot = this.bots.get(task.bot);
    const assignment = {
      task: TASK,
      request: `Review this pull request: ${task.title}`,
      facts: [diffOf(files)],
      factsFrom: 'outside' as const,
      tier: bot.triggers.tiers.reply,
    };
    try {
      const { generation, ...content } = await this.writer.write(
        { bot, key, purpose: 'review', pool: 'work', memberId, signal },
        assignment,
      );
      return { key, generation, content };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { content: { text: `There is no summary. ${error.message}` } };
    }
  }
}
