import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineKind } from '#approvals';
import { Refusal } from '#errors';
import { CodingRuns } from './coding-runs.js';
import { CodingSettings } from './coding-settings.js';

/** A workflow runs with the repository's secrets as soon as it is pushed, so the owner approves it before the push. */
@Injectable()
export class WorkflowApproval {
  constructor(
    private readonly runs: CodingRuns,
    private readonly settings: CodingSettings,
  ) {}

  readonly kind = defineKind({
    name: 'workflow',
    host: 'devz-dispatcher',
    payload: z.object({ runId: z.uuid(), taskId: z.int(), diff: z.string() }),
    ownerOnly: true,
    labels: { approve: 'Approve and push', reject: 'Reject' },
    card: ({ taskId, diff }) => ({
      title: `${this.settings.preset.tag} Task ${taskId} changes CI workflows. Push it?`,
      body: diff,
    }),
    apply: async (tx, { runId }) => {
      const run = await this.runs.get(runId, tx);
      if (!(await this.runs.move(tx, run, 'publishing', 'Approved. Pushing.')))
        throw new Refusal('The task was cancelled.');
      await this.runs.enqueue(tx, runId);
      return 'It is being pushed.';
    },
    closed: async (tx, { runId }) => {
      const note = 'Its change to CI workflows was not approved. Nothing was pushed.';
      await this.runs.move(tx, await this.runs.get(runId, tx), 'cancelled', note);
    },
  });
}
