import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import {
  fieldsInput,
  type Input,
  isWhen,
  joinLists,
  lookUp,
  parseFields,
  parseOnlyId,
  RecordId,
  Records,
  showChange,
  showList,
  type RecordsReply,
  showTime,
  withDue,
} from '#records';
import { type Caller, chatOf, defineOperation, type Operation, type Skill } from '#skill';
import { currentSprint, type Sprint, SPRINTS } from './sprints.js';
import { TASKS } from './tasks.js';

/** A sprint's board shows this many of the open tasks that are not in it. */
const BACKLOG_SHOWN = 5;

/** These tell a deadline from "a mural by April" and "shorten the set by 10 minutes", which are not deadlines. */
const NAMES_A_DAY = /\d|day|tomorrow|tonight|noon|\beod\b/i;
const LENGTH_OF_TIME = /^(?:\d+ ?|\w+ )(?:sec|min|h|day|week|month|year)/i;

export const NEW_TASK = {
  input: fieldsInput(TASKS),
  usage: '<task>[; owner: name][; due: date]',
  parse: (args: string) => parseFields(TASKS, args, ['title']),
};

/** A new task joins the current sprint. "By Friday" sets its due date, and stays in the title, which may need it. */
async function newTask(typed: Input, sprint: Sprint | undefined): Promise<Input> {
  const input = await withDue(typed, 'title');
  const by = /^.*\sby\s+(.+)$/i.exec(String(input['title'] ?? '').trim())?.[1];
  const isDeadline = by && NAMES_A_DAY.test(by) && !LENGTH_OF_TIME.test(by) && (await isWhen(by));
  return { sprint: sprint?.id, ...(isDeadline && { due: by }), ...input };
}

/** A task board. Each bot that lists the skill has its own tasks. */
@Injectable()
export class BoardSkill implements Skill {
  readonly name = 'board';
  readonly host = 'responder';
  readonly operations: Operation[];

  constructor(
    private readonly records: Records,
    private readonly bots: Bots,
  ) {
    this.operations = [
      ...this.shortcuts,
      ...records.declare(TASKS, {
        interpret: async (input, caller, isNew) => (isNew ? newTask(input, await this.sprintOf(caller)) : input),
        defaults: async (bot, tx) => ({ sprint: (await this.runningSprint(bot, tx))?.id ?? null }),
      }),
    ];
  }

  sprintOf(caller: Caller): Promise<Sprint | undefined> {
    return this.runningSprint(chatOf(caller).bot.name, caller.db);
  }

  private async runningSprint(bot: string, tx: Tx): Promise<Sprint | undefined> {
    if (!this.bots.get(bot).triggers.skills.includes(SPRINTS.skill)) return undefined;
    return currentSprint(this.records.table(SPRINTS, bot, tx));
  }

  async add(caller: Caller, input: Input, sprint: Sprint | undefined): Promise<string> {
    const tasks = this.records.in(caller, TASKS);
    const task = await tasks.add(await newTask(input, sprint));
    const { text } = showChange(tasks, 'Added', task);
    return sprint && task.sprint === sprint.id ? `${text}\nIt is in the sprint ${sprint.name}.` : text;
  }

  async status(caller: Caller): Promise<RecordsReply> {
    const tasks = this.records.in(caller, TASKS);
    const sprint = await this.sprintOf(caller);
    if (!sprint) return lookUp(tasks);

    const inSprint = { sprint: sprint.id };
    const [planned, done, others] = await Promise.all([
      tasks.list({ where: inSprint, limit: 15 }),
      tasks.list({ where: inSprint, open: false, limit: 1 }),
      tasks.list({ except: inSprint, open: true, limit: BACKLOG_SHOWN }),
    ]);
    const heading = `Sprint ${sprint.name}, until ${showTime(sprint.ends, tasks.zone)}: ${done.total} of ${planned.total} done.`;
    return joinLists([
      showList(tasks, planned, { heading, empty: 'Add a task with /sprint add.' }),
      ...(others.total > 0 ? [showList(tasks, others, { heading: 'Also open:', empty: '' })] : []),
    ]);
  }

  private readonly shortcuts: Operation[] = [
    defineOperation({
      name: 'board.status',
      description: 'Show the task board',
      input: z.object({}),
      access: {},
      source: 'trusted',
      command: { name: 'status' },
      run: (_, caller) => this.status(caller),
      render: (board) => board,
    }),
    defineOperation({
      name: 'board.add',
      description: 'Put a task on the board',
      input: NEW_TASK.input,
      access: { role: 'editor' },
      source: 'trusted',
      writes: true,
      command: { name: 'add', usage: NEW_TASK.usage, parse: NEW_TASK.parse },
      run: async (input, caller) => this.add(caller, input, await this.sprintOf(caller)),
    }),
    defineOperation({
      name: 'board.close',
      description: 'Mark a task as done',
      input: z.object({ id: RecordId }),
      access: { role: 'editor' },
      source: 'trusted',
      writes: true,
      command: {
        name: 'close',
        aliases: ['done', 'task close', 'task done'],
        usage: '<id>',
        parse: (args) => parseOnlyId(args.replace(/^task\s+/i, '')),
      },
      run: async ({ id }, caller) => {
        const tasks = this.records.in(caller, TASKS);
        if ((await tasks.get(id)).status === 'done') throw new Refusal(`Task #${id} is already done.`, 'conflict');
        return showChange(tasks, 'Closed', await tasks.change(id, { status: 'done' })).text;
      },
    }),
  ];
}
