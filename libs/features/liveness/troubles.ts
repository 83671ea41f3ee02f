import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ModelOutages } from '#models';
import { Storage } from './storage.js';

export const Trouble = z.object({
  kind: z.enum(['model_outage', 'disk_low', 'disk_full', 'database_not_writing']),
  text: z.string(),
});
export type Trouble = z.infer<typeof Trouble>;

/** What keeps a running fleet from working, or soon will. `/health` shows it without a token. */
@Injectable()
export class Troubles {
  constructor(
    private readonly outages: ModelOutages,
    private readonly storage: Storage,
  ) {}

  async current(): Promise<Trouble[]> {
    const [outage, problems] = await Promise.all([this.outages.current(), this.storage.problems()]);
    const troubles: Trouble[] = problems.map(({ kind, text }) => ({ kind, text }));
    if (outage)
      troubles.push({ kind: 'model_outage', text: 'The model service is not answering. Commands still work.' });
    return troubles;
  }
}
