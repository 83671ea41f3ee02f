import type { z } from 'zod';
import type { Role } from '#bots';
import type { Service } from '#config';
import type { Approval, Tx } from '#db';
import type { Source } from '#posts';

export interface Actor {
  userId?: string;
  name: string;
  roles: ReadonlySet<Role>;
  /** The interface that they used, for the audit log. */
  via: string;
}

export interface ApprovalKind<Payload = unknown> {
  name: string;
  /** The service that runs the action. */
  host: Service;
  payload: z.ZodType<Payload>;
  /** Everything that the decision is about, in full. */
  card(payload: Payload): { title: string; body: string };
  /**
   * Who wrote the card's words; by default they are judged before a group sees them. `member` shows them as a
   * quotation instead, so the card must name that member.
   */
  source?: Source;
  labels?: { approve: string; reject: string };
  /** What the card says after a rejection, for a kind in which that is a choice of its own. */
  rejection?: string;
  /** Who may decide, besides the owner and their deputy. */
  mayDecide?(payload: Payload, actor: Actor): boolean;
  /** Keeps the decision, and its card, from a deputy. */
  ownerOnly?: boolean;
  /** Lets the decider change the text first. */
  editing?: { text(payload: Payload): string; change(payload: Payload, text: string): Payload };
  /** The part of the action that reaches outside. After a crash it runs again, so it must recognise its own work. */
  perform?(payload: Payload, approval: Approval, signal: AbortSignal): Promise<string>;
  /** The part that commits with "done", exactly once. Either part answers with what happened, or throws a Refusal. */
  apply?(tx: Tx, payload: Payload, approval: Approval): Promise<string | undefined>;
  /** Commits with a rejection or an expiry. */
  closed?(tx: Tx, payload: Payload, approval: Approval): Promise<void>;
}

export function defineKind<Payload>(kind: ApprovalKind<Payload>): ApprovalKind<Payload> {
  return kind;
}
