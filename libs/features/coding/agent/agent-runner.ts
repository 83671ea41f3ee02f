import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import { Bots, getChat } from '#bots';
import { Settings } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import { ModelUnavailable, Providers, toUsd } from '#models';
import { AnthropicProvider } from '#providers/anthropic';
import { clip } from '#text';
import { Clock } from '#time';
import { listed } from '../cards.js';
import { type Run, CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import { type Change, Checkout } from '../runs/checkout.js';
import { type Allowance, RunBudget } from '../runs/run-budget.js';
import { RunLog, storable } from '../runs/run-log.js';
import { WorkflowApproval } from '../workflow-approval.js';
import { promptFor, rulesFor } from './briefing.js';
import { tunnelTo, withProxySocket } from './proxy-socket.js';
import { Meter } from './meter.js';
import { ModelProxy } from './model-proxy.js';
import { CHORE_SECONDS, PROXY_URL, Sandbox, timedOut } from './sandbox.js';
import { runSession, type SessionEnd } from './session.js';

/** Removes nested repositories. Git reads their config when it looks inside one, and that config can run commands. */
const REMOVE_NESTED_REPOSITORIES = 'chmod -R u+rwX . && find . -mindepth 2 -iname .git -prune -exec rm -rf {} +';

interface Bench {
  run: Run;
  checkout: Checkout;
  sandbox: Sandbox;
  log: RunLog;
  signal: AbortSignal;
}

/** Runs the agent on a queued run, checks its commit and stores it in Postgres. It pushes nothing. */
@Injectable()
export class AgentRunner {
  constructor(
    private readonly db: Db,
    private readonly fleet: Settings,
    private readonly settings: CodingSettings,
    private readonly bots: Bots,
    private readonly providers: Providers,
    private readonly budget: RunBudget,
    private readonly runs: CodingRuns,
    private readonly approvals: Approvals,
    private readonly workflows: WorkflowApproval,
    private readonly clock: Clock,
  ) {}

  async work(run: Run, signal: AbortSignal): Promise<void> {
    const repository = this.settings.repository(run.task);
    const checkout = await Checkout.create(this.fleet.home, run.id, repository, this.settings.preset.agent, signal);
    const bench = {
      run,
      checkout,
      signal,
      sandbox: new Sandbox(checkout, this.fleet.home, this.settings.limits),
      log: new RunLog(this.db, run.id),
    };
    try {
      await bench.sandbox.check(signal);
      const end = await this.budget.spend(run, signal, async (allowance) => {
        await this.prepare(bench);
        const isWanted = await this.runs.move(this.db, run, 'running', 'The agent is working.', {
          startedAt: this.clock.date(),
        });
        return isWanted ? this.runAgent(bench, allowance) : undefined;
      });
      if (end) await this.conclude(bench, end);
    } finally {
      await bench.log.flushed();
    }
  }

  private async prepare({ run, checkout, sandbox, log, signal }: Bench): Promise<void> {
    const { DEVZ_SETUP_COMMAND: setup, DEVZ_SETUP_HOSTS: hosts, DEVZ_TIMEOUT_SECONDS: seconds } = this.settings.values;
    log.add(`Checked out ${await checkout.start(run.task.prNumber ? run.task.branch : undefined)}.`);
    if (!setup) return;

    await this.runs.move(this.db, run, 'queued', 'Setting up.');
    const env = { HTTPS_PROXY: PROXY_URL, https_proxy: PROXY_URL };
    const { passed, output } = await withProxySocket(tunnelTo(hosts), (proxySocket) =>
      sandbox.run(setup, { proxySocket, env, signal, seconds }),
    );
    log.add(`$ ${setup}\n${output}`);
    if (!passed) throw new Refusal(`DEVZ_SETUP_COMMAND failed, so the agent did not start:\n${output.slice(-400)}`);
    await checkout.ignoreChangesSoFar();
  }

  private async runAgent(
    { run, sandbox, log, signal: cancelled }: Bench,
    { budget, record }: Allowance,
  ): Promise<SessionEnd> {
    const { DEVZ_TEST_COMMAND: tests, DEVZ_TIMEOUT_SECONDS: seconds } = this.settings.values;
    const bot = this.bots.get(run.task.bot);
    const models = { deep: this.providers.nameFor('deep', bot), fast: this.providers.nameFor('fast', bot) };
    const provider = this.providers.requireSetUp(models.deep);
    if (!(provider instanceof AnthropicProvider))
      throw new ModelUnavailable(`The coding agent needs one of Anthropic's models, and MODEL_DEEP is ${models.deep}.`);
    const stop = new AbortController();
    const halt = (reason: string) => stop.abort(reason);
    const timer = setTimeout(halt, seconds * 1000, timedOut(seconds));
    const signal = AbortSignal.any([cancelled, stop.signal]);
    const meter = new Meter(this.providers, budget, async (cost) => {
      await record(cost);
      if ((await this.bots.status(run.task.bot)) !== 'active') halt(`${run.task.bot} was paused.`);
    });
    const proxy = new ModelProxy({ provider, meter, signal, halt });
    try {
      const briefing = { rules: rulesFor(tests), prompt: await promptFor(this.db, run) };
      const end = await withProxySocket(proxy.server, (proxySocket) =>
        runSession({ ...briefing, sandbox, proxySocket, models, budgetUsd: toUsd(budget), log, signal }),
      );
      cancelled.throwIfAborted();
      return end.stoppedBy && stop.signal.aborted ? { ...end, stoppedBy: String(stop.signal.reason) } : end;
    } finally {
      clearTimeout(timer);
      stop.abort();
      await proxy.drained();
    }
  }

  private async conclude(bench: Bench, end: SessionEnd): Promise<void> {
    const { run, checkout, sandbox, signal } = bench;
    const account = {
      summary: storable(end.summary, 4000) || null,
      stoppedBy: end.stoppedBy && storable(end.stoppedBy, 500),
    };
    await this.db.codingRun.update({ where: { id: run.id }, data: account });

    const tidied = await sandbox.run(REMOVE_NESTED_REPOSITORIES, { signal, seconds: CHORE_SECONDS });
    if (tidied.excess) throw new Refusal(`${tidied.excess} Nothing was pushed.`);
    if (!tidied.passed) throw new Refusal(`The checkout could not be read: ${clip(tidied.output, 300)}`);
    const change = await checkout.commit(clip(run.request.replace(/\s+/g, ' '), 72));
    if (change) return this.store(run, change, end.stoppedBy ? null : await this.test(bench));
    if (end.stoppedBy) throw new Refusal(`${end.stoppedBy} It had changed nothing.`);
    await this.runs.move(this.db, run, 'unchanged', 'No changes were made, so there is nothing to push.');
  }

  private async test({ run, sandbox, log, signal }: Bench): Promise<boolean | null> {
    const { DEVZ_TEST_COMMAND: command, DEVZ_TIMEOUT_SECONDS: seconds } = this.settings.values;
    if (!command) return null;
    await this.runs.move(this.db, run, 'running', 'Running the tests.');
    const { passed, output, excess } = await sandbox.run(command, { signal, seconds });
    log.add(`$ ${command}\n${output}`);
    if (!excess) return passed;
    await this.db.codingRun.update({
      where: { id: run.id },
      data: { stoppedBy: `The test run was stopped. ${excess}` },
    });
    return null;
  }

  private async store(run: Run, { workflows, ...change }: Change, testsPassed: boolean | null): Promise<void> {
    const data = { ...change, testsPassed };
    if (!workflows) {
      await this.runs.move(this.db, run, 'publishing', 'Pushing.', data);
      return;
    }

    const note = `It changes CI workflows (“${listed(workflows.files)}”), so it waits for the owner.`;
    await this.db.transact(async (tx) => {
      if (!(await this.runs.move(tx, run, 'awaiting_approval', note, data))) return;
      const { bot, chatId, topic, id: taskId } = run.task;
      const payload = { runId: run.id, taskId, diff: workflows.diff };
      const chat = await getChat(tx, chatId);
      const cards = chat.kind === 'dm' ? 'owner' : 'both';
      const { id } = await this.approvals.request(tx, this.workflows.kind, payload, {
        bot,
        origin: { chatId, topic },
        cards,
      });
      await tx.codingRun.update({ where: { id: run.id }, data: { approvalId: id } });
    });
  }
}
