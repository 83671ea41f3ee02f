import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, Jobs } from '#bus';
import type { Tx } from '#db';

const LEADS_PER_CALL = 50;

/** A news item that may outdate a document. A private item is shown to the owner, but not used in the update. */
const Lead = z.object({ title: z.string(), link: z.string().nullable(), isPrivate: z.boolean() });
export type Lead = z.infer<typeof Lead>;

export const CONSIDER = defineJob({ name: 'research.consider', host: 'research-intake', payload: z.array(Lead) });

/** Takes news from other features, to be compared with past research. */
@Injectable()
export class Leads {
  constructor(private readonly jobs: Jobs) {}

  async consider(tx: Tx, leads: Lead[]): Promise<void> {
    for (let from = 0; from < leads.length; from += LEADS_PER_CALL)
      await this.jobs.add(tx, CONSIDER, leads.slice(from, from + LEADS_PER_CALL), { lane: CONSIDER.name });
  }
}
