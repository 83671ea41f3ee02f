import type { Approval } from '#db';
import type { Button, Content } from '#posts';
import type { ApprovalKind } from './kind.js';

/** The operation behind a card's buttons, and behind a `y` or `n` in reply to it. */
export const DECIDE_OPERATION = 'approvals.decide';

export function describeStatus({ status, decidedBy, result }: Approval): string {
  const detail = result ? ` ${result}` : '';
  const lines = {
    pending: 'Tap a button, or reply y or n.',
    approved: `Approved by ${decidedBy}. Working on it…`,
    done: `Approved by ${decidedBy}.${detail}`,
    failed: `Approved by ${decidedBy}, but it failed:${detail}`,
    rejected: `Rejected by ${decidedBy}.${detail}`,
    expired: 'This expired before anyone decided.',
  };
  return lines[status];
}

export function cardOf(approval: Approval, { labels }: ApprovalKind): Content {
  const { id, revision, status, title, body } = approval;
  const action = { operation: DECIDE_OPERATION, input: { id, revision } };
  const button = (label: string, decision: string, style: Button['style']): Button => ({
    ...action,
    label,
    style,
    input: { ...action.input, decision },
  });

  const card: Content = { header: title, text: body, footer: describeStatus(approval), onReply: action };
  if (status === 'failed')
    card.buttons = [[button('Retry', 'retry', 'primary'), button('Give up', 'reject', 'danger')]];
  if (status === 'pending') {
    card.buttons = [
      [
        button(labels?.approve ?? 'Approve', 'approve', 'success'),
        button(labels?.reject ?? 'Reject', 'reject', 'danger'),
      ],
    ];
  }
  return card;
}

/** Only a bare yes or no decides: "no, don't do it" and "yes but later" are conversation. */
export function readDecision(text: string) {
  const word = /^(y|yes|n|no)[.!]?$/i.exec(text.trim())?.[1];
  return word ? { decision: /^y/i.test(word) ? 'approve' : 'reject' } : undefined;
}
