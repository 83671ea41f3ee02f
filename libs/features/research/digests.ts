import { basename } from 'node:path';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { approvalsOfPosts } from '#approvals';
import { Personas } from '#bots';
import { defineJob, handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { Db, type ResearchRun, type Tx } from '#db';
import { Refusal } from '#errors';
import { asData, Models, personaPrompt, type Spender } from '#models';
import { type Content, findPost, type Generation, slotsFrom } from '#posts';
import { Clock, HOUR_MS } from '#time';
import { ResearchRuns, TAG } from './runs.js';

/** With its title and link, the post stays within 300 words. */
const MOST_WORDS = 230;
const REQUEST = `Write a digest of that report for the group, in at most 200 words: the finding first, then what it means for us. Use only what the report says. No title, links or source numbers.`;

const FOLLOW_UP = defineJob({
  name: 'research.follow-up',
  host: 'research-intake',
  payload: z.object({ id: z.uuid(), postId: z.uuid(), waitMs: z.number() }),
});

/** Cuts after the last whole sentence that fits. */
export function withinWords(text: string, most: number): string {
  const surplus = [...text.matchAll(/\S+/g)][most];
  if (!surplus) return text;
  const fitting = text.slice(0, surplus.index).trimEnd();
  return /^[^]*[.!?](?=\s|$)/.exec(fitting)?.[0] ?? `${fitting}…`;
}

/**
 * Tells the chat that a report is ready. It adds a digest, unless none could be written or the guardrail blocked it.
 */
@Injectable()
export class Digests {
  readonly job = handleJob(FOLLOW_UP, { run: (payload) => this.followUp(payload) });

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly personas: Personas,
    private readonly models: Models,
    private readonly runs: ResearchRuns,
    private readonly jobs: Jobs,
    private readonly clock: Clock,
  ) {}

  async post(run: ResearchRun, spender: Spender): Promise<void> {
    const report = run.report ?? '';
    const generation = {
      tier: 'voice',
      pool: 'work',
      system: personaPrompt((await this.personas.current(run.bot)).text, this.settings.zone),
      messages: [{ role: 'user', content: `${asData('research report', report)}\n${REQUEST}` }],
      question: `Give the group a digest of the research on: ${run.subject}`,
      evidence: [{ text: report, source: 'outside', about: 'the research report' }],
      mostWords: MOST_WORDS,
    } satisfies Generation;
    const digest = await this.models.complete({ ...spender, ...generation }).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });

    await this.db.transact(async (tx) => {
      await tx.researchRun.update({ where: { id: run.id }, data: { status: 'done' } });
      if (!digest?.text) return this.postWithoutDigest(tx, run);
      const content: Content = {
        header: `${readyLine(run)}: ${run.title}`,
        text: withinWords(digest.text, MOST_WORDS),
        markdown: true,
        source: 'code',
        slots: slotsFrom('model', run.title),
        quotations: [run.title ?? ''],
        footer: [
          run.sources === 0 && 'No web page was retrieved, so it has no sources.',
          run.pullUrl && `PR: ${run.pullUrl}`,
        ]
          .filter(Boolean)
          .join('\n'),
        attachment: run.pullUrl
          ? undefined
          : {
              kind: 'document',
              name: basename(run.path ?? ''),
              base64: Buffer.from(report).toString('base64'),
              source: 'model',
            },
      };
      const postId = await this.runs.say(tx, run, 'digest', { content, generation });
      await this.watch(tx, { id: run.id, postId, waitMs: 2000 });
    });
  }

  private async followUp({ id, postId, waitMs }: z.infer<typeof FOLLOW_UP.payload>): Promise<void> {
    const post = await findPost(this.db, { id: postId });
    if (post?.status === 'checking') return this.watch(this.db, { id, postId, waitMs: Math.min(2 * waitMs, HOUR_MS) });
    // If the owner discarded the digest, post nothing in its place.
    if (post?.status !== 'silenced' || (await approvalsOfPosts(this.db, [postId])).length > 0) return;
    await this.postWithoutDigest(this.db, await this.db.researchRun.findUniqueOrThrow({ where: { id } }));
  }

  private watch(tx: Tx, payload: z.infer<typeof FOLLOW_UP.payload>): Promise<void> {
    return this.jobs.add(tx, FOLLOW_UP, payload, { dueAt: this.clock.fromNow(payload.waitMs) });
  }

  /** Announces the report with no model-written text, so that the guardrail has nothing to block. */
  private async postWithoutDigest(tx: Tx, run: ResearchRun): Promise<void> {
    const where = run.pullUrl ? `PR: ${run.pullUrl}` : 'The owner can read it in the portal.';
    await this.runs.say(tx, run, 'ready', {
      content: { text: `${readyLine(run)}, but I have no digest of it. ${where}`, source: 'code' },
    });
  }
}

const readyLine = ({ number, isUpdate }: ResearchRun) =>
  `${TAG} Document ${number} is ${isUpdate ? 'updated' : 'ready'}`;
