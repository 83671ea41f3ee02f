import { defineWrite, type Write } from '#bus';
import { redactSecrets } from '#secrets';

export const TURN_OUTCOMES = [
  'pending',
  'answered',
  /** The facts of both drafts failed, so the bot said that it does not know. */
  'unsupported',
  'delivery_unknown',
  'delivery_failed',
  'awaiting_approval',
  /** Not for this bot after all. */
  'ignored',
  'not_allowed',
  'rate_limited',
  'too_old',
  'blocked',
  'silenced',
  'read_only',
  'over_budget',
  'no_model',
  'failed',
] as const;
export type TurnOutcome = (typeof TURN_OUTCOMES)[number];

export interface Step {
  stage: string;
  verdict: string;
  reason?: string;
  /** From `performance.now()`, when the stage began. */
  startedAt?: number;
  costUsd?: number;
  /** Texts that the guardrail turned down. */
  drafts?: string[];
}

interface Change {
  /** A turn that was refused or set aside keeps that outcome when the notice about it is delivered. */
  outcome?: TurnOutcome;
  reply?: string;
  replyQuotesOthers?: boolean;
  /** The bot that took the turn over. */
  bot?: string;
  /** Erases the member's text, for a message that the fleet was not allowed to read. */
  forget?: boolean;
}

const appendStep = defineWrite<Change & { id: string | null; step: object }>({
  name: 'turn_step',
  columns: 'id uuid, step jsonb, outcome text, reply text, "replyQuotesOthers" boolean, bot text, forget boolean',
  statement: `
    UPDATE "Turn" t SET trace = t.trace || s.step, reply = coalesce(s.reply, t.reply), bot = coalesce(s.bot, t.bot),
      "replyQuotesOthers" = coalesce(s."replyQuotesOthers", t."replyQuotesOthers"),
      text = CASE WHEN s.forget THEN '' ELSE t.text END,
      outcome = CASE WHEN t.outcome IN ('pending', 'awaiting_approval', 'delivery_unknown', 'delivery_failed')
        THEN coalesce(s.outcome, t.outcome) ELSE t.outcome END
    FROM turn_step s WHERE t.id = s.id AND t.id = ANY (ARRAY(SELECT id FROM turn_step))`,
});

/** Adds a stage's verdict to the turn's trace, in the commit that ends the stage. Without a turn it does nothing. */
export function traceStep(
  turnId: string | null | undefined,
  { startedAt, reason, drafts, ...step }: Step,
  change: Change = {},
): Write {
  const ms = startedAt === undefined ? 0 : Math.round(performance.now() - startedAt);
  const safe = { reason: reason && redactSecrets(reason), drafts: drafts?.map(redactSecrets) };
  return appendStep({ ...change, id: turnId ?? null, step: { costUsd: 0, ...step, ...safe, ms, at: new Date() } });
}
