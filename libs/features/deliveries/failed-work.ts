import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bus, findSetAside, listSetAside, replaceMessage } from '#bus';
import { asJustSent, changeOutcome } from '#conversations';
import { Refusal } from '#errors';
import { DRAFTS, postIn, recheckFailedPost } from '#posts';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';

const WorkId = z.coerce.number().int().positive();
const Failed = z.object({
  id: z.int(),
  queue: z.string(),
  job: z.string().nullable(),
  turnId: z.uuid().nullable(),
  error: z.string().nullable(),
  createdAt: z.date(),
});

@Injectable()
export class FailedWork {
  constructor(private readonly bus: Bus) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'work.list',
      description: 'List the messages and jobs that kept failing and were set aside',
      input: PageQuery.extend({ cursor: WorkId.optional() }),
      output: paged(Failed),
      access: { role: 'owner' },
      admin: 'GET failed-work',
      run: async ({ cursor, limit }, { db }) => {
        const items = await listSetAside(db, { cursor, take: limit + 1 });
        return pageOf(items, limit, ({ id }) => String(id));
      },
    }),
    defineOperation({
      name: 'work.replay',
      description: 'Try a message or job that was set aside again',
      input: z.object({ id: WorkId }),
      output: z.object({ id: z.int() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'POST failed-work/:id/replay',
      run: async ({ id }, { db }) => {
        const work = await findSetAside(db, { id });
        if (!work || !(await this.bus.replay(db, id)))
          throw new Refusal('No work that was set aside has that id.', 'not_found');
        // The owner wants it answered now, so a member's message must not be refused as too old.
        await replaceMessage(db, work, asJustSent(work.message));
        await changeOutcome(db, work.turnId, { from: 'failed', to: 'pending' });
        // The guardrail can hold a post for approval only while its status is `checking`.
        const post = postIn(work.message);
        if (work.queue === DRAFTS.name && post && !post.edit) await recheckFailedPost(db, post.id);
        return { id };
      },
    }),
  ];
}
