import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { Refusal } from '#errors';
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
const JobName = z.object({ job: z.string() });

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
        const rows = await db.work.findMany({
          where: { status: 'failed', id: { lt: cursor } },
          orderBy: { id: 'desc' },
          take: limit + 1,
        });
        const items = rows.map((row) => ({
          ...row,
          id: Number(row.id),
          job: JobName.safeParse(row.message).data?.job ?? null,
        }));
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
        // The owner wants it answered now, so a member's message is no longer too old.
        await db.$executeRaw`
          UPDATE "Work" SET message = jsonb_set(
            message, CASE WHEN message ? 'update' THEN '{update,sentAt}' ELSE '{sentAt}' END::text[], to_jsonb(${Date.now()}::bigint), false)
          WHERE id = ${id} AND status = 'failed' AND jsonb_typeof(message) = 'object'`;
        await db.$executeRaw`
          UPDATE "Turn" SET outcome = 'pending' WHERE outcome = 'failed' AND id = (SELECT "turnId" FROM "Work" WHERE id = ${id})`;
        // Only a post that is being checked can be given a card.
        await db.$executeRaw`
          UPDATE "Post" SET status = 'checking', reason = NULL WHERE status = 'failed' AND id = (
            SELECT (message #>> '{post,id}')::uuid FROM "Work" WHERE id = ${id} AND queue = 'draft' AND NOT message @> '{"post": {"edit": true}}')`;
        if (!(await this.bus.replay(db, id))) throw new Refusal('No work that was set aside has that id.', 'not_found');
        return { id };
      },
    }),
  ];
}
