import { column, defineCollection, joinParts, showDayOrTime } from '#records';

const status = column.choice(['open', 'doing', 'blocked', 'done'], {
  'to do': 'open',
  'not started': 'open',
  'in progress': 'doing',
  closed: 'done',
  complete: 'done',
  completed: 'done',
});

export const TASKS = defineCollection({
  name: 'tasks',
  noun: 'task',
  about: 'tasks on the board',
  skill: 'board',
  command: 'task',
  fields: {
    title: column.alias(column.text(), 'task', 'name'),
    owner: column.alias(column.optional(column.text()), 'assignee', 'assigned to', 'volunteer', 'who'),
    due: column.alias(column.optional(column.day({ deadline: true })), 'due date', 'deadline', 'date'),
    status: column.orElse(status, 'open'),
    sprint: column.optional(column.referring(column.count(), 'sprints')),
    notes: column.alias(column.optional(column.notes()), 'note', 'description'),
  },
  line: (task, zone) =>
    joinParts(
      task.title,
      task.owner,
      task.due && `due ${showDayOrTime(task.due, zone)}`,
      task.status !== 'open' && task.status,
      task.notes,
    ),
  isOpen: (task) => task.status !== 'done',
  rank: ({ due }) => due ?? 'undated',
});
