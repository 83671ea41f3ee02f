import type { CodingRun, CodingTask } from '#db';
import { formatUsd, toUsd } from '#models';
import { type Content, slotsFrom } from '#posts';

const NAMES_SHOWN = 10;

export const OPERATIONS = { followUp: 'coding.follow-up', review: 'coding.review', merge: 'coding.merge' };

const followUp = ({ id }: CodingTask) => ({ operation: OPERATIONS.followUp, input: { taskId: id } });

export function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/**
 * The status message that is edited as a run goes on. In `note`, the agent's words, such as file names, are in “curly
 * quotes”.
 */
export function acknowledgement(tag: string, task: CodingTask, note: string): Content {
  const slots = slotsFrom('model', /“(.+)”/s.exec(note)?.[1]);
  return { text: `${tag} Task ${task.id}: ${task.title}\n${note}`, source: 'trusted', slots, onReply: followUp(task) };
}

/** The buttons under a post that shows a commit. */
export function offer(task: CodingTask, sha: string): Pick<Content, 'buttons' | 'onReply'> {
  const input = { taskId: task.id };
  return {
    onReply: followUp(task),
    buttons: [
      [
        { label: 'REVIEW', operation: OPERATIONS.review, input },
        { label: 'APPROVE MERGE', operation: OPERATIONS.merge, input: { ...input, sha }, style: 'success' },
      ],
    ],
  };
}

/** The button to merge despite failing checks. It applies only to these checks on this commit. */
export function offerAnyway(task: CodingTask, sha: string, despite: string[]): Pick<Content, 'buttons' | 'onReply'> {
  const input = { taskId: task.id, sha, despite };
  return {
    onReply: followUp(task),
    buttons: [[{ label: 'MERGE ANYWAY', operation: OPERATIONS.merge, input, style: 'danger' }]],
  };
}

export function shownCommit({ buttons = [] }: Content): string | undefined {
  const sha = buttons.flat().find(({ operation }) => operation === OPERATIONS.merge)?.input['sha'];
  return typeof sha === 'string' ? sha : undefined;
}

/** The agent chose the file names, so the guardrail checks them. If they fail, the card is sent without them. */
export function announcement(
  tag: string,
  task: CodingTask,
  { stoppedBy, files, testsPassed, cost }: Pick<CodingRun, 'stoppedBy' | 'files' | 'testsPassed' | 'cost'>,
  sha: string,
): Content {
  const tests = testsPassed === null ? '' : testsPassed ? ' Tests pass.' : ' Tests FAIL.';
  const lines = [
    `${stoppedBy ? `${tag} Unfinished:` : '[SHIPPED]'} PR #${task.prNumber}: ${task.title}`,
    task.prUrl,
    stoppedBy && `${stoppedBy} The draft holds what was done.`,
    `Commit ${sha.slice(0, 7)} changes ${listed(files)}.${tests} Cost: ${formatUsd(toUsd(cost))}.`,
    !task.isRemote && !stoppedBy && 'Reply here to ask for changes.',
  ];
  return {
    text: lines.filter(Boolean).join('\n'),
    source: 'trusted',
    slots: slotsFrom('model', listed(files)),
    ...offer(task, sha),
  };
}
