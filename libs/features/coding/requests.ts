import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isPrivateChat } from '#bots';
import { type CodingTask, newId } from '#db';
import { Refusal } from '#errors';
import { DailyQuotas } from '#models';
import { Posts } from '#posts';
import { type Caller, chatOf, defineOperation, type Operation, userOf } from '#skill';
import { clip } from '#text';
import { acknowledgement, OPERATIONS } from './cards.js';
import { CodingSettings } from './coding-settings.js';
import { after, asksForChange, asksForMore, numberIn, onlyPoints, unquote } from './phrases.js';
import { ledgerKey, CodingRuns } from './coding-runs.js';

/** The spawn server silently cuts a task after this many characters. */
const SPAWN_SERVER_LIMIT = 600;
const QUEUED = 'On it. The pull request will follow here.';

const Task = z
  .string()
  .regex(/[\p{L}\p{N}]/u, 'say what to change')
  .max(4096, 'keep it under 4,096 characters');

function branchFor(branchWord: string, task: string): string {
  const words = task
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .match(/[a-z0-9]+/g) ?? ['task'];
  return `ws/${branchWord}-${words.join('-').slice(0, 40).replace(/-$/, '')}-${Date.now()}`;
}

/** Starting work, continuing it and stopping it. */
@Injectable()
export class CodingRequests {
  constructor(
    private readonly settings: CodingSettings,
    private readonly quotas: DailyQuotas,
    private readonly runs: CodingRuns,
    private readonly posts: Posts,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'coding.spawn',
      description: 'Turn a task into a draft pull request',
      input: z.object({ task: Task }),
      access: { role: 'operator' },
      writes: true,
      usesModel: true,
      command: {
        name: 'spawn',
        usage: '<task>',
        parse: (args) => ({ task: unquote(args) }),
        phrase: (text, { forwarded }) =>
          forwarded ? undefined : (after('spawn', text) ?? (asksForChange(text) ? text : undefined)),
      },
      run: ({ task }, caller) => this.spawn(task, caller),
    }),
    defineOperation({
      name: OPERATIONS.followUp,
      description: "Continue a task on its branch, by replying to the task's card",
      input: z.object({ taskId: z.int(), task: Task }),
      access: { role: 'operator' },
      writes: true,
      usesModel: true,
      readReply: (text) => (asksForMore(text) && after('spawn', text) === undefined ? { task: text } : undefined),
      run: ({ taskId, task }, caller) => this.followUp(taskId, task, caller),
    }),
    defineOperation({
      name: 'coding.cancel',
      description: 'Stop a coding task',
      input: z.object({ id: z.coerce.number().int().min(1).max(999_999_999).optional() }),
      output: z.object({ message: z.string() }),
      access: { role: 'operator' },
      writes: true,
      admin: 'POST coding/tasks/:id/cancel',
      command: {
        name: 'cancel',
        usage: '[task number]',
        control: true,
        parse: (args) => {
          if (args && !numberIn(args)) throw new Refusal('Give the number that /tasks shows.');
          return { id: numberIn(args) };
        },
        phrase: (text, { forwarded }) =>
          forwarded
            ? undefined
            : /^(?:cancel|stop)(?:\s+(?:task\s*)?#?(\d+))?[.!]?$/i.exec(text)?.map((part) => part ?? '')[1],
      },
      run: async ({ id }, caller) => ({ message: await this.cancel(id, caller) }),
      render: ({ message }) => message,
    }),
  ];

  private async spawn(request: string, caller: Caller): Promise<void> {
    const { bot, chatId, topic, update } = chatOf(caller);
    if (update.repliedTo && !update.repliedTo.isOwn && onlyPoints(request))
      throw new Refusal('The agent sees your message alone, not the one that it replies to. Put the whole task in it.');
    const repo = this.settings.repository().name;
    const isRemote = this.settings.values.DEVZ_RUNNER === 'spawn-agent';
    if (isRemote && request.length > SPAWN_SERVER_LIMIT) {
      throw new Refusal(
        `The spawn server would cut this task: it has ${request.length} characters, and ${SPAWN_SERVER_LIMIT} fit. Shorten it.`,
        'limited',
      );
    }
    const { branchWord } = this.settings.preset;
    const branch = isRemote ? `ws/act-${branchWord}-${newId().slice(-12)}` : branchFor(branchWord, request);
    const title = clip(request.replace(/\s+/g, ' '), 72);
    const task = await caller.db.codingTask.create({
      data: { bot: bot.name, chatId, topic, repo, title, branch, isRemote },
    });
    await this.start(task, request, caller);
  }

  private async followUp(taskId: number, request: string, caller: Caller): Promise<void> {
    // Lock the task, so that two simultaneous replies cannot both find it idle.
    await caller.db.$executeRaw`SELECT FROM "CodingTask" WHERE id = ${taskId} FOR UPDATE`;
    const task = await caller.db.codingTask.findUniqueOrThrow({ where: { id: taskId } });
    const [busy] = await this.runs.active(caller.db, { taskId });
    this.settings.repository(task);
    if (task.isRemote)
      throw new Refusal('The spawn server cannot continue a branch. Start a new task with /spawn.', 'conflict');
    if (task.prState && task.prState !== 'open')
      throw new Refusal(`PR #${task.prNumber} is ${task.prState}. Start a new task with /spawn.`, 'conflict');
    if (busy)
      throw new Refusal(`Task ${task.id} is still under way. Reply when it has finished, or /cancel it.`, 'conflict');
    await this.runs.budgetLeft(caller.db, taskId);
    // A task with no pull request starts over on a new branch, because a failed run may have pushed to the old one.
    if (!task.prNumber)
      await caller.db.codingTask.update({
        where: { id: taskId },
        data: { branch: branchFor(this.settings.preset.branchWord, task.title) },
      });
    await this.start(task, request, caller);
  }

  private async start(task: CodingTask, request: string, caller: Caller): Promise<void> {
    const { bot, chat, chatId, topic, update } = chatOf(caller);
    const id = newId();
    await this.quotas.take(caller.db, this.settings.quota, { requestId: id, userId: userOf(caller), chat });
    const ackId = await this.posts.submit(caller.db, {
      bot: bot.name,
      chatId,
      topic,
      turnId: update.turnId,
      replyTo: update.messageId || undefined,
      content: acknowledgement(this.settings.preset.tag, task, QUEUED),
    });
    const requester = { requesterId: userOf(caller), requesterName: caller.name, isPrivate: isPrivateChat(chat) };
    const run = await caller.db.codingRun.create({
      data: { id, taskId: task.id, request, note: QUEUED, ackId, ...requester },
    });
    await this.runs.enqueue(caller.db, run.id, ledgerKey(run));
  }

  private async cancel(taskId: number | undefined, caller: Caller): Promise<string> {
    const isOwner = caller.roles.has('owner');
    const chatId = isOwner && taskId ? undefined : caller.in?.chatId;
    const active = await this.runs.active(caller.db, { taskId, task: { chatId } });
    const own = active.filter(({ requesterId }) => requesterId === caller.userId);
    const [run, ...others] = own.length > 0 || !isOwner ? own : active;
    if (active.length === 0)
      throw new Refusal(taskId ? `Task ${taskId} is not under way here.` : 'No task is under way here.', 'not_found');
    if (!run) throw new Refusal('Only the person who asked for a task, or the owner, can cancel it.', 'conflict');
    if (others.length > 0)
      throw new Refusal(`Which task: ${[run, ...others].map((each) => each.taskId).join(' or ')}?`);
    if (await this.runs.cancel(caller.db, run, caller.name)) return `Task ${run.taskId} is cancelled.`;
    throw new Refusal(
      `Task ${run.taskId} is already being pushed. The owner can /clawback its pull request.`,
      'conflict',
    );
  }
}
