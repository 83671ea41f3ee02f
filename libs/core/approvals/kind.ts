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
   * Who wrote the card's words. By default they are judged before a group sees them. With `member` they are shown as
   * a quotation instead, so the card must name that member.
   */
  source?: Source;
  labels?: { approve: string; reject: string };
  /** What the card says after a rejection, for a kind in which rejecting picks the second of two options. */
  rejection?: string;
  /** Who may decide, besides the owner and their deputy. */
  mayDecide?(payload: Payload, actor: Actor): boolean;
  /** A deputy neither sees the card nor decides it. */
  ownerOnly?: boolean;
  /** Lets the decider change the text first. */
  editing?: { text(payload: Payload): string; change(payload: Payload, text: string): Payload };
  /**
   * The part of the action that calls an outside service. It runs again after a crash, so it must be safe to repeat.
   */
  perform?(payload: Payload, approval: Approval, signal: AbortSignal): Promise<string>;
  /**
   * The part of the action that runs exactly once, in the transaction that marks the approval done. Both `perform`
   * and `apply` return a sentence for the card, or throw a Refusal.
   */
  apply?(tx: Tx, payload: Payload, approval: Approval): Promise<string | undefined>;
  /** Runs in the transaction that rejects or expires the approval. */
  closed?(tx: Tx, payload: Payload, approval: Approval): Promise<void>;
}

export function defineKind<Payload>(kind: ApprovalKind<Payload>): ApprovalKind<Payload> {
  return kind;
}
