import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Job, Jobs } from '#bus';
import { Refusal } from '#errors';
import { type Access, type Caller, chatOf, defineOperation, type Operation, payerOf } from '#skill';
import { Clock } from '#time';
import { OPERATIONS } from './cards.js';
import { CodingSettings } from './coding-settings.js';
import { CLAWBACK, laneFor, MERGE, type PullRequestOrder, REVIEW } from './jobs.js';
import { after, numberIn } from './phrases.js';

/** A typed command gives a pull request's number, and a button gives the task's id. */
const Target = z.union([
  z.object({ number: z.int() }),
  z.object({ taskId: z.int(), sha: z.string().optional(), despite: z.array(z.string()).optional() }),
]);

interface OrderKind {
  name: string;
  description: string;
  /** The command, then its aliases. */
  words: [string, ...string[]];
  access: Access;
  job: Job<PullRequestOrder>;
  toast: string;
}

const KINDS: OrderKind[] = [
  {
    name: OPERATIONS.review,
    description: 'Summarise a pull request, with the state of its checks',
    words: ['review'],
    access: {},
    job: REVIEW,
    toast: 'Reading the diff…',
  },
  {
    name: OPERATIONS.merge,
    description: 'Squash-merge the commit that was last shown',
    words: ['approve', 'approve_merge'],
    access: { role: 'owner' },
    job: MERGE,
    toast: 'Checking it first…',
  },
  {
    name: 'coding.clawback',
    description: 'Close a pull request and delete its branch or, if it is merged, open a revert',
    words: ['clawback'],
    access: { role: 'owner' },
    job: CLAWBACK,
    toast: 'Taking it back…',
  },
];

/** The commands on a pull request. Each queues a job, which calls GitHub and answers in the chat. */
@Injectable()
export class Orders {
  constructor(
    private readonly settings: CodingSettings,
    private readonly jobs: Jobs,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = KINDS.map(({ words: [word, ...aliases], job, toast, ...declared }) =>
    defineOperation({
      ...declared,
      input: Target,
      writes: true,
      command: {
        name: word,
        aliases,
        usage: '<pull request number>',
        control: true,
        parse: (args) => {
          const number = numberIn(args);
          if (!number) throw new Refusal("Give the pull request's number.");
          return { number };
        },
        phrase: (text, { forwarded }) => {
          const args = forwarded ? undefined : after(`${word}(?:[ -]merge)?`, text);
          return args === '' || numberIn(args ?? '') ? args : undefined;
        },
      },
      run: (target, caller) => this.order(job, target, caller),
      render: (_, { via }) => (via === 'tap' ? toast : undefined),
    }),
  );

  private async order(job: Job<PullRequestOrder>, target: z.infer<typeof Target>, caller: Caller): Promise<void> {
    const { bot, chatId, topic } = chatOf(caller);
    const which =
      'taskId' in target ? { id: target.taskId } : { repo: this.settings.repository().name, prNumber: target.number };
    const isEntitled = 'taskId' in target || caller.roles.has('owner');
    const task = await caller.db.codingTask.findFirst({ where: { ...which, ...(!isEntitled && { chatId }) } });
    if (!task)
      throw new Refusal('That is not a pull request that I opened for this chat. /tasks lists them.', 'not_found');
    const from = { bot: bot.name, chatId, topic };
    const order = { ...target, taskId: task.id, givenAt: this.clock.now(), memberId: payerOf(caller), from };
    await this.jobs.add(caller.db, job, order, { lane: laneFor(order) });
  }
}
