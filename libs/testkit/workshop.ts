import type { User } from 'grammy/types';
import type { CodingRun } from '#db';
import { type Scripted, toolUse } from './anthropic/fake-anthropic.js';
import { FakeSpawnServer } from './fake-spawn-server.js';
import { type FleetSetup, OWNER, TestFleet } from './fleet.js';
import type { Files } from './github/bare-repo.js';
import { FakeGitHub } from './github/fake-github.js';
import type { FakePull } from './github/fake-repo.js';
import type { BotMessage, FakeChat } from './telegram/fake-chat.js';
import { until } from './until.js';

/** One answer to the agent. A function can hold it back, or act while the agent waits. */
export type Step = Scripted | (() => Scripted | Promise<Scripted>);

export const bash = (command: string): Scripted => toolUse('Bash', { command });
export const never = (): Promise<never> => new Promise(() => undefined);

/** The services that a coding task needs. A fleet with only these starts sooner. */
export const CODING_SERVICES = [
  'telegram-ingress',
  'classifier',
  'responder',
  'guardrail',
  'telegram-egress',
  'devz-dispatcher',
];

const ENDED = /\n(?:Done|Stopped|Failed|No changes|Cancelled)/;

/** ZAO Devz in a fleet of its own, with a repository on the GitHub stand-in. */
export class Workshop {
  readonly fleet = new TestFleet();
  readonly github = new FakeGitHub();
  readonly spawnServer = new FakeSpawnServer();
  readonly repo = this.github.createRepo('zao/site');

  /** The quotas are too high to reach, and GitHub is watched only when a test runs that job. */
  async start({ bots, env, ...setup }: FleetSetup = {}, services: string[] = []): Promise<void> {
    await Promise.all([this.github.start(), this.spawnServer.start()]);
    const settings = {
      ...this.github.env,
      SPAWN_SERVER_URL: this.spawnServer.url,
      DEVZ_REPO: this.repo.name,
      DEVZ_DAILY_PER_USER: '1000',
      DEVZ_DAILY_PER_GROUP: '1000',
      DEVZ_DAILY_PER_FLEET: '1000',
      DEVZ_POLL_SECONDS: '3600',
      DEVZ_CHECKS_START_SECONDS: '0',
    };
    await this.fleet.prepare({ ...setup, bots: { 'zao-devz': {}, ...bots }, env: { ...settings, ...env } });
    await this.fleet.up(services);
  }

  async close(): Promise<void> {
    await this.fleet.close().finally(() => Promise.all([this.github.close(), this.spawnServer.stop()]));
  }

  /** Scripts the agent for this task: the steps in turn, then a summary. */
  script(task: string, ...steps: Step[]): void {
    this.fleet.model.on('reply', task, ({ body, json }) => {
      if (!isAgentOn(task, json)) return undefined;
      const step = steps[body.messages.filter(({ role }) => role === 'assistant').length];
      return typeof step === 'function' ? step() : (step ?? `Finished: ${task}.`);
    });
  }

  /** What the agent has sent to the model for this task. */
  agentCalls(task: string) {
    return this.fleet.model.requests.filter(({ json }) => isAgentOn(task, json));
  }

  /** Asks for a task, and answers with its acknowledgement. */
  spawn(chat: FakeChat, task: string, from: User = OWNER): Promise<BotMessage> {
    const { message_id: id } = chat.say(from, `/spawn ${task}`);
    return until(() => chat.messages.find(({ replyTo }) => replyTo === id), `an answer to "${task}"`);
  }

  /** The acknowledgement's last words, once its run has ended. */
  async outcome(ack: BotMessage): Promise<string> {
    await until(() => ENDED.test(ack.text), 'the run to end', 55_000);
    return ack.text.slice(ack.text.indexOf('\n') + 1);
  }

  /** Has the agent do a task to its end. */
  async work(chat: FakeChat, task: string, ...steps: Step[]): Promise<string> {
    this.script(task, ...steps);
    return this.outcome(await this.spawn(chat, task));
  }

  /** Has the spawn server make this change, and answers with the pull request and its card. */
  async ship(chat: FakeChat, task: string, files: Files): Promise<{ pull: FakePull; card: BotMessage }> {
    this.spawnServer.onNext(({ branch, title }) => {
      this.repo.commit(files, { branch });
      this.repo.openPull({ branch, title, draft: true });
    });
    await this.spawn(chat, task);
    const card = await chat.waitFor(new RegExp(String.raw`^\[SHIPPED\].*: ${task}\n`));
    return { card, pull: this.pullFor(task) };
  }

  pullFor(task: string): FakePull {
    const [pull, ...others] = this.repo.pulls.filter(({ title }) => title === task);
    if (!pull || others.length > 0) throw new Error(`There is not exactly one pull request for "${task}".`);
    return this.repo.pull(pull.number);
  }

  /** What has been pushed for a task whose words are plain. */
  branchesFor(task: string): string[] {
    return this.repo.branches.filter((name) => name.startsWith(`ws/devz-${task.replaceAll(' ', '-')}-`));
  }

  runFor(request: string): Promise<CodingRun> {
    return this.fleet.db.codingRun.findFirstOrThrow({ where: { request } });
  }

  /** What the ledger has booked for a task, in millionths of a dollar, once it holds nothing more for it. */
  async booked(request: string): Promise<number> {
    const where = { key: `coding/${(await this.runFor(request)).id}` };
    const { modelCall } = this.fleet.db;
    await until(async () => (await modelCall.count({ where: { ...where, status: 'held' } })) === 0, 'the hold to end');
    return Number((await modelCall.aggregate({ where, _sum: { cost: true } }))._sum.cost);
  }
}

/** Whether this is the prompt's current task. A prompt also lists earlier tasks, which must not match. */
function isAgentOn(task: string, json: string): boolean {
  return json.split('the task to do now')[1]?.split('</data>')[0]?.includes(task) ?? false;
}
