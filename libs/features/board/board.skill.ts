import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#config';
import {
  fieldsInput,
  type Input,
  lookUp,
  parseFields,
  parseOnlyId,
  RecordId,
  Records,
  showChange,
  showList,
  type Shown,
  showTime,
} from '#records';
import { type Caller, chatOf, defineOperation, type Operation, type Skill } from '#skill';
import { currentSprint, type Sprint, SPRINTS } from './sprints.js';
import { TASKS } from './tasks.js';

/** A sprint's board shows this many of the open tasks that are not in it. */
const BACKLOG_SHOWN = 5;

export const NEW_TASK = {
  input: fieldsInput(TASKS),
  usage: '<task>[; owner: name][; due: date]',
  parse: (args: string) => parseFields(TASKS, args, ['title']),
};

/** The one task board. Each bot that lists the skill has its own. */
@Injectable()
export class BoardSkill implements Skill {
  readonly name = 'board';
  readonly host = 'responder';
  readonly operations: Operation[];

  constructor(private readonly records: Records) {
    this.operations = [...this.shortcuts, ...records.declare(TASKS)];
  }

  async sprintOf(caller: Caller): Promise<Sprint | undefined> {
    if (!chatOf(caller).bot.triggers.skills.includes(SPRINTS.skill)) return undefined;
    return currentSprint(this.records.in(caller, SPRINTS));
  }

  async add(caller: Caller, input: Input, sprint: Sprint | undefined): Promise<string> {
    const tasks = this.records.in(caller, TASKS);
    const task = await tasks.add({ sprint: sprint?.id, ...input });
    const { text } = showChange(tasks, 'Added', task);
    return sprint && task.sprint === sprint.id ? `${text}\nIt is in the sprint ${sprint.name}.` : text;
  }

  private async status(caller: Caller): Promise<Shown> {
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
    const lists = [
      showList(tasks, planned, { heading, empty: 'Add a task with /sprint add.' }),
      ...(others.total > 0 ? [showList(tasks, others, { heading: 'Also open:', empty: '' })] : []),
    ];
    return { text: lists.map(({ text }) => text).join('\n\n'), records: lists.flatMap(({ records }) => records) };
  }

  private readonly shortcuts: Operation[] = [
    defineOperation({
      name: 'board.status',
      description: 'Show the task board',
      input: z.object({}),
      access: {},
      command: { name: 'status' },
      run: (_, caller) => this.status(caller),
      render: (board) => board,
    }),
    defineOperation({
      name: 'board.add',
      description: 'Put a task on the board',
      input: NEW_TASK.input,
      access: { role: 'editor' },
      writes: true,
      command: { name: 'add', usage: NEW_TASK.usage, parse: NEW_TASK.parse },
      run: async (input, caller) => this.add(caller, input, await this.sprintOf(caller)),
    }),
    defineOperation({
      name: 'board.close',
      description: 'Mark a task as done',
      input: z.object({ id: RecordId }),
      access: { role: 'editor' },
      writes: true,
      command: { name: 'close', usage: '<id>', parse: parseOnlyId },
      run: async ({ id }, caller) => {
        const tasks = this.records.in(caller, TASKS);
        if ((await tasks.get(id)).status === 'done') throw new Refusal(`Task #${id} is already done.`, 'conflict');
        return showChange(tasks, 'Closed', await tasks.change(id, { status: 'done' })).text;
      },
    }),
  ];
}
