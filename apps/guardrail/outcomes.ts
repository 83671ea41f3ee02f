import { finish, forward, type Outcome } from '#bus';
import { type Step, traceStep, type TurnOutcome } from '#conversations';
import { editFailure, type Outgoing, SENDS, updatePost } from '#posts';
import { redactSecrets } from '#secrets';

/** What the checks found, for the turn's trace. */
export type Findings = Omit<Step, 'verdict'>;

/** Sends our own words in place of a turn's reply. */
export function replace(post: Outgoing, text: string, step: Step, outcome?: TurnOutcome): Outcome {
  const content = { text: redactSecrets(text), source: 'code' } as const;
  return forward(SENDS, { post: { ...post, content, remember: false } }, traceStep(post.turnId, step, { outcome }));
}

export function send(post: Outgoing, findings: Findings): Outcome {
  const verdict = post.lastResort ? 'unsupported' : 'passed';
  return forward(SENDS, { post }, traceStep(post.turnId, { ...findings, verdict }));
}

export function silence(post: Outgoing, findings: Findings, outcome: TurnOutcome = 'silenced'): Outcome {
  const trace = traceStep(post.turnId, { ...findings, verdict: 'silenced' }, { outcome });
  if (post.edit) return finish(updatePost(post.id, { reason: editFailure(findings.reason) }));
  return finish(trace, updatePost(post.id, { status: 'silenced', reason: findings.reason }));
}
