import type { Approval } from '#db';
import { type Button, type Content, slotsFrom } from '#posts';
import type { ApprovalKind } from './kind.js';

/** The operation that a card's buttons run, as does a reply of `y` or `n` to the card. */
export const DECIDE_OPERATION = 'approvals.decide';

export const MAY_BE_DECIDED = 'The fleet was restored from a backup, and this may have been decided since.';

export const isInDoubt = ({ mayBeDecided, status }: Approval): boolean =>
  mayBeDecided && (status === 'pending' || status === 'failed');

export function describeStatus(approval: Approval): string {
  const { status, decidedBy, result } = approval;
  const detail = result ? ` ${result}` : '';
  const lines = {
    pending: 'Tap a button, or reply y or n.',
    approved: `Approved by ${decidedBy}. Working on it…`,
    done: `Approved by ${decidedBy}.${detail}`,
    failed: `Approved by ${decidedBy}, but it failed:${detail}`,
    rejected: `Rejected by ${decidedBy}.${detail}`,
    expired: 'This expired before anyone decided.',
  };
  return isInDoubt(approval) ? `${MAY_BE_DECIDED} ${lines[status]}` : lines[status];
}

/** The words on the two buttons, wherever they are shown. */
export function labelsOf({ status }: Approval, { labels }: ApprovalKind): { approve: string; reject: string } {
  if (status === 'failed') return { approve: 'Retry', reject: 'Give up' };
  return labels ?? { approve: 'Approve', reject: 'Reject' };
}

/** Undefined unless the approval is pending and its kind can be edited. */
export function editableTextOf({ status, payload }: Approval, kind: ApprovalKind): string | undefined {
  return status === 'pending' ? kind.editing?.text(kind.payload.parse(payload)) : undefined;
}

export function cardOf(approval: Approval, kind: ApprovalKind): Content {
  const { id, revision, status, title, body } = approval;
  const action = { operation: DECIDE_OPERATION, input: { id, revision } };
  const button = (label: string, decision: string, style: Button['style']): Button => ({
    ...action,
    label,
    style,
    input: { ...action.input, decision },
  });

  const { source = 'outside' } = kind;
  const footer = describeStatus(approval);
  // The footer is always a quotation, because it holds the decider's name and may hold their reason.
  const marks =
    source === 'member'
      ? { quotations: [title, body, footer] }
      : { slots: slotsFrom(source, title, body), quotations: [footer] };
  const card: Content = { header: title, text: body, footer, onReply: action, source: 'code', ...marks };
  const { approve, reject } = labelsOf(approval, kind);
  if (status === 'pending' || status === 'failed') {
    const yes = status === 'pending' ? button(approve, 'approve', 'success') : button(approve, 'retry', 'primary');
    card.buttons = [[yes, button(reject, 'reject', 'danger')]];
  }
  return card;
}

export const isCard = ({ onReply }: Content): boolean => onReply?.operation === DECIDE_OPERATION;

/** Only a bare yes or no decides: "no, don't do it" and "yes but later" are conversation. */
export function readDecision(text: string) {
  const word = /^(y|yes|n|no)[.!]?$/i.exec(text.trim())?.[1];
  return word ? { decision: /^y/i.test(word) ? 'approve' : 'reject' } : undefined;
}
