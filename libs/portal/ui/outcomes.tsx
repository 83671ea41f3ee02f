import type { Item } from '../api';
import { Badge, type Tone } from './badge';

export type Outcome = Item<'GET turns'>['outcome'];

/** What each outcome of a turn means, and what to do about it. */
export const OUTCOMES: Record<Outcome, { label: string; tone: Tone; meaning: string }> = {
  answered: { label: 'Answered', tone: 'good', meaning: 'The answer passed its checks and was delivered.' },
  unsupported: {
    label: 'Did not know',
    tone: 'warn',
    meaning: 'Both drafts claimed something that nothing on record supports, so the bot said that it does not know.',
  },
  pending: {
    label: 'In progress',
    tone: 'info',
    meaning: 'It is on its way through the services. An outage delays it here.',
  },
  awaiting_approval: { label: 'Awaiting approval', tone: 'warn', meaning: 'The reply waits for you under Approvals.' },
  silenced: {
    label: 'Silenced',
    tone: 'bad',
    meaning: 'A reply was written, but it failed its checks or was not approved.',
  },
  delivery_unknown: {
    label: 'Delivery unknown',
    tone: 'warn',
    meaning: 'Telegram may or may not have posted the reply. Look in the chat, and resend it if it is missing.',
  },
  delivery_failed: {
    label: 'Delivery failed',
    tone: 'bad',
    meaning: 'Telegram refused the reply. Check that the bot may still post in that chat.',
  },
  failed: {
    label: 'Set aside',
    tone: 'bad',
    meaning: 'It kept failing and was set aside. Replay it once the cause is mended.',
  },
  blocked: {
    label: 'Blocked',
    tone: 'bad',
    meaning: 'The pre-screen took the message for an attempt to misuse the bot.',
  },
  rate_limited: {
    label: 'Rate limited',
    tone: 'warn',
    meaning: 'This person had used up their replies for the moment. The limit is in triggers.yaml.',
  },
  over_budget: { label: 'Over budget', tone: 'warn', meaning: 'A spending cap left no room for the reply.' },
  read_only: {
    label: 'Bot was read-only',
    tone: 'warn',
    meaning: 'The bot was paused, or its breaker was open. Resume it from its tile.',
  },
  no_model: {
    label: 'No model',
    tone: 'warn',
    meaning: 'The model could not be used. Check its key with "fleet doctor".',
  },
  not_allowed: {
    label: 'Not allowed',
    tone: 'plain',
    meaning: 'This person or chat may not ask that. Send /allow to admit a group, or /grant to give a role.',
  },
  too_old: {
    label: 'Too old',
    tone: 'plain',
    meaning: 'It waited too long to be worth an answer, while the fleet or the model service was down.',
  },
  ignored: { label: 'Ignored', tone: 'plain', meaning: 'It was not for this bot, or the bot takes only commands.' },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}
