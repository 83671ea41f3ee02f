import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import { asData } from '#models';
import { Posts } from '#posts';
import { clip } from '#text';
import { AgentRunner } from '../agent/agent-runner.js';
import { type Run, CodingRuns } from '../coding-runs.js';
import { Checkout } from './checkout.js';
import { PullRequestPublisher } from './publisher.js';
import { RunBudget } from './run-budget.js';
import { storable } from './run-log.js';
import { SpawnRunner } from './spawn-runner.js';

const INTERRUPTED =
  'The run was interrupted, and I did not start it again, so as not to pay twice. Nothing was pushed. Reply "retry it" to try again.';

/**
 * Continues a run from its stored status, so that a crash at any step still ends in one pull request or one failure.
 */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly db: Db,
    private readonly fleet: Settings,
    private readonly runs: CodingRuns,
    private readonly posts: Posts,
    private readonly budget: RunBudget,
    private readonly agent: AgentRunner,
    private readonly spawnServer: SpawnRunner,
    private readonly publisher: PullRequestPublisher,
  ) {}

  async advance(id: string, signal: AbortSignal): Promise<void> {
    let run = await this.runs.get(id);
    try {
      await this.budget.release(run);
      if (run.task.isRemote) return await this.spawnServer.advance(run, signal);
      if (run.status === 'running') throw new Refusal(INTERRUPTED);
      if (run.status === 'queued') {
        await this.agent.work(run, signal);
        run = await this.runs.get(id);
      }
      if (run.status === 'publishing') await this.publisher.publish(run, signal);
      if (run.status === 'unchanged') await this.passOnReason(run);
    } catch (error) {
      if (signal.aborted) throw error;
      if (error instanceof Refusal) return await this.fail(id, error.message);
      if (error instanceof Outage) await this.showWait(run, error);
      throw error;
    } finally {
      await Checkout.discard(this.fleet.home, id);
    }
  }

  async fail(id: string, reason: string): Promise<void> {
    const run = await this.runs.get(id);
    await this.runs.fail(run, storable(reason, 1000));
  }

  private async showWait(run: Run, { message }: Outage): Promise<void> {
    const note = `Waiting. ${clip(message, 200)}`;
    const canWait = run.status === 'queued' || run.status === 'publishing';
    if (canWait && run.note !== note) await this.runs.move(this.db, run, run.status, note);
  }

  /**
   * Tells the chat why the agent changed nothing. A model wrote this, so it is a separate post that the guardrail
   * checks.
   */
  private async passOnReason({ id, task, request, summary }: Run): Promise<void> {
    if (!summary) return;
    await this.posts.submit(this.db, {
      bot: task.bot,
      chatId: task.chatId,
      topic: task.topic,
      key: `coding/${id}/unchanged`,
      content: { header: `The agent, on task ${task.id}:`, text: summary, markdown: true, source: 'code' },
      generation: {
        tier: 'fast',
        pool: 'work',
        system: [{ type: 'text', text: 'Tell a developer, briefly, why their coding task led to no change.' }],
        messages: [{ role: 'user', content: asData('the task', request) }],
        question: request,
        // Only the agent has read the repository, so its summary counts as evidence. The header attributes it to the
        // agent.
        evidence: [{ text: summary, source: 'model', about: "the coding agent's report" }],
      },
    });
  }
}
