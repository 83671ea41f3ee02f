import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, defineKind } from '#approvals';
import { getChat } from '#bots';
import { defineJob, Jobs } from '#bus';
import type { ResearchRun, Tx } from '#db';
import { DailyQuotas, formatUsd } from '#models';
import { type NewPost, Posts } from '#posts';
import { clip } from '#text';
import { Clock, DAY_MS } from '#time';
import type { Document } from './documents.js';
import { ResearchSettings } from './settings.js';

export const TAG = '[RESEARCH]';
export const RUN = defineJob({ name: 'research.run', host: 'research-intake', payload: z.object({ id: z.uuid() }) });

const DECISION_MS = 7 * DAY_MS;

const Question = z.object({ id: z.uuid(), title: z.string(), body: z.string(), askerId: z.string().nullish() });

const quoted = (words: string): string => `“${clip(words, 200)}”`;

/** The name under which the ledger totals a run's calls. */
export const allowanceOf = (id: string): string => `research/${id}`;

/** How a notice names the subject. It never repeats a member's words, and replies to their message instead. */
export function subjectOf({ isTrusted, subject, isUpdate, number }: ResearchRun): string {
  if (isTrusted) return quoted(subject);
  return isUpdate ? `document ${number}` : 'your topic';
}

/** Starts research runs, and asks for approval first where that is needed. */
@Injectable()
export class ResearchRuns {
  readonly request = this.kind('research.request', 'Run it');
  readonly update = this.kind('research.update', 'Update it');
  /** Only the owner may decide it, because its card names a private chat's document, which a deputy may not see. */
  readonly privateUpdate = this.kind('research.private-update', 'Update it', { ownerOnly: true });

  constructor(
    private readonly settings: ResearchSettings,
    private readonly quotas: DailyQuotas,
    private readonly approvals: Approvals,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  /** Uses up a quota and queues the run. Returns the acknowledgement to post. */
  async start(tx: Tx, id: string): Promise<string> {
    const run = await tx.researchRun.update({ where: { id }, data: { status: 'running' } });
    const chat = await getChat(tx, run.chatId);
    await this.quotas.take(tx, this.settings.quota, { requestId: id, userId: run.askerId ?? 'feeds', chat });
    await this.jobs.add(tx, RUN, { id });
    const work = run.isUpdate ? `Updating document ${run.number}` : `Looking into ${subjectOf(run)}`;
    return `${TAG} ${work}. This takes a few minutes.`;
  }

  async askOwner(tx: Tx, run: ResearchRun): Promise<void> {
    const question = {
      id: run.id,
      title: `${run.askerName} asks for research, for up to ${formatUsd(this.settings.budgetUsd(run))}:`,
      body: run.subject,
    };
    await this.approvals.request(tx, this.request, question, placeOf(run, this.clock));
  }

  /**
   * Asks whether to update an existing document. The requester decides in their chat, or the owner if a feed proposed
   * it.
   */
  async proposeUpdate(tx: Tx, id: string, { number, path, title }: Document, why: string): Promise<void> {
    const data = { status: 'proposed', isUpdate: true, number, path, title } as const;
    const run = await tx.researchRun.update({ where: { id }, data });
    const question = {
      id,
      askerId: run.askerId,
      title: `${TAG} Update document ${number}, ${quoted(title)}?`,
      body: `${why}\nAn update costs up to ${formatUsd(this.settings.budgetUsd(run))}.`,
    };
    const kind = run.isPrivate && !run.askerId ? this.privateUpdate : this.update;
    await this.approvals.request(tx, kind, question, {
      ...placeOf(run, this.clock),
      cards: run.askerId ? 'origin' : 'owner',
    });
  }

  /** Posts in the run's chat, once for each `occasion`. */
  say(tx: Tx, run: ResearchRun, occasion: string, post: Pick<NewPost, 'content' | 'generation'>): Promise<string> {
    const { id, bot, chatId, topic, askerId, messageId } = run;
    return this.posts.submit(tx, {
      ...post,
      bot,
      chatId,
      topic,
      replyTo: messageId ?? undefined,
      key: `research:${id}:${occasion}`,
      unprompted: !askerId,
    });
  }

  private kind(name: string, approve: string, { ownerOnly = false } = {}) {
    return defineKind({
      name,
      host: 'research-intake',
      payload: Question,
      ownerOnly,
      labels: { approve, reject: 'No' },
      card: ({ title, body }) => ({ title, body }),
      mayDecide: ({ askerId }, { userId, roles }) => Boolean(askerId) && (userId === askerId || roles.has('operator')),
      apply: async (tx, { id }) => {
        const text = await this.start(tx, id);
        const run = await tx.researchRun.findUniqueOrThrow({ where: { id } });
        if (!run.isUpdate) await this.say(tx, run, 'started', { content: { text, source: 'trusted' } });
        return 'It has started.';
      },
      closed: async (tx, { id }, { status }) => {
        const run = await tx.researchRun.update({ where: { id }, data: { status: 'declined' } });
        const text = `${TAG} Your request was not approved${status === 'expired' ? ' in time' : ''}.`;
        if (!run.isUpdate) await this.say(tx, run, 'declined', { content: { text, source: 'code' } });
      },
    });
  }
}

function placeOf({ bot, chatId, topic }: ResearchRun, clock: Clock) {
  return { bot, origin: { chatId, topic }, expiresAt: clock.fromNow(DECISION_MS) };
}
