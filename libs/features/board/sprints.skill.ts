import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#errors';
import { localTime } from '#features/schedule';
import { Records, showChange } from '#records';
import { type Caller, defineOperation, type Operation, type Skill } from '#skill';
import { Clock } from '#time';
import { BoardSkill, NEW_TASK } from './board.skill.js';
import { currentSprint, SPRINTS } from './sprints.js';

const SPRINT_DAYS = 7;

/** Groups a board's tasks into weeks. */
@Injectable()
export class SprintsSkill implements Skill {
  readonly name = 'sprints';
  readonly host = 'responder';
  readonly operations: Operation[];

  constructor(
    private readonly records: Records,
    private readonly board: BoardSkill,
    private readonly clock: Clock,
  ) {
    this.operations = [...this.commands, ...records.declare(SPRINTS)];
  }

  /** With `resume`, naming the current sprint changes nothing, and naming an earlier one makes it current again. */
  private begin(caller: Caller, name: string, { resume }: { resume: boolean }): Promise<string> {
    return this.records.in(caller, SPRINTS).locked(async (sprints, lastId) => {
      const current = await currentSprint(sprints);
      const isNamed = (sprint: { name: string }) => sprint.name.toLowerCase() === name.toLowerCase();
      if (resume && current && (!name || isNamed(current))) return showChange(sprints, 'Already in', current).text;

      const now = this.clock.date();
      const week = {
        starts: now.toISOString(),
        ends: localTime(now, sprints.zone, { days: SPRINT_DAYS }).toISOString(),
      };
      if (current) await sprints.change(current.id, { ends: week.starts });
      const known = resume && name ? (await sprints.list({ search: name })).rows.findLast(isNamed) : undefined;
      const sprint = await (known
        ? sprints.change(known.id, week)
        : sprints.add({ name: name || `Week ${lastId + 1}`, ...week }));
      const { text } = showChange(sprints, 'Started', sprint);
      return current ? `${text}\nThat ends ${current.name}, whose open tasks stay on the board.` : text;
    });
  }

  private readonly commands: Operation[] = [
    defineOperation({
      name: 'sprints.new',
      description: 'Begin a new one-week sprint',
      input: z.object({ name: z.string().trim().min(1, 'give the sprint one') }),
      access: { role: 'editor' },
      source: 'trusted',
      writes: true,
      tool: true,
      command: { name: 'sprint new', usage: '<name>', parse: (name) => ({ name }) },
      preview: async ({ name }, caller) => {
        const current = await this.board.sprintOf(caller);
        const ending = current ? `\nThat ends ${current.name}, whose open tasks stay on the board.` : '';
        return { text: `Begin a one-week sprint called ${name}${ending}`, input: { name } };
      },
      run: ({ name }, caller) => this.begin(caller, name, { resume: false }),
    }),
    defineOperation({
      name: 'sprints.start',
      description: "Start this week's sprint, or an earlier one again",
      input: z.object({ name: z.string() }),
      access: { role: 'editor' },
      source: 'trusted',
      writes: true,
      command: { name: 'sprint start', usage: '[name]', parse: (name) => ({ name }) },
      run: ({ name }, caller) => this.begin(caller, name, { resume: true }),
    }),
    defineOperation({
      name: 'sprints.status',
      description: 'Show the current sprint',
      input: z.object({}),
      access: {},
      source: 'trusted',
      command: { name: 'sprint status', hidden: true },
      run: (_, caller) => this.board.status(caller),
      render: (board) => board,
    }),
    defineOperation({
      name: 'sprints.plan',
      description: 'Add a task to the current sprint',
      input: NEW_TASK.input,
      access: { role: 'editor' },
      source: 'trusted',
      writes: true,
      command: { name: 'sprint add', usage: NEW_TASK.usage, parse: NEW_TASK.parse },
      run: async (input, caller) => {
        const sprint = await this.board.sprintOf(caller);
        if (!sprint) throw new Refusal('No sprint is running. Begin one with /sprint new <name>.', 'conflict');
        return this.board.add(caller, input, sprint);
      },
    }),
  ];
}
