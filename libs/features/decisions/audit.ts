import { z } from 'zod';
import { auditLog } from '#approvals';
import { chatsById } from '#bots';
import type { Tx } from '#db';
import { listRevisions } from '#posts';
import { defineOperation, paged, PageQuery } from '#skill';

const AuditEntry = z.object({
  id: z.int().describe('Entries about approvals and entries about posts are numbered separately'),
  approvalId: z.uuid().nullable(),
  postId: z.uuid().nullable().describe('The post that was corrected or retracted'),
  title: z.string(),
  event: z.string(),
  actorId: z.string().nullable(),
  actorName: z.string(),
  via: z.string(),
  note: z.string().nullable(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  at: z.date(),
});
type AuditEntry = z.infer<typeof AuditEntry>;

/** The log joins two lists, so its cursor holds the last id that was read from each. */
const Cursor = z
  .string()
  .regex(/^\d{0,9}(?:-\d{0,9})?$/, 'must be the "next" of an earlier page')
  .transform((cursor) => cursor.split('-').map((id) => (id ? Number(id) : undefined)));

async function revisionEntries(db: Tx, page: { cursor?: number; take: number }): Promise<AuditEntry[]> {
  const revisions = await listRevisions(db, page);
  const chats = await chatsById(
    db,
    revisions.map(({ chatId }) => chatId),
  );
  return revisions.map(({ bot, chatId, failure, ...revision }) => ({
    ...revision,
    approvalId: null,
    title: `A post by ${bot} in ${chats.get(chatId)?.title || 'a private chat'}`,
    note: failure,
  }));
}

export const listAudit = defineOperation({
  name: 'approvals.audit',
  description: 'List decisions, edits, results, corrections and retractions, newest first',
  input: PageQuery.extend({ cursor: Cursor.optional(), approvalId: z.uuid().optional() }),
  output: paged(AuditEntry),
  access: { role: 'owner' },
  admin: 'GET audit',
  run: async ({ cursor = [], limit, approvalId }, { db }) => {
    const [lastEvent, lastRevision] = cursor;
    const take = limit + 1;
    const events = {
      last: lastEvent,
      rest: (await auditLog(db, { approvalId, cursor: lastEvent, take })).map((event) => ({
        ...event,
        postId: null,
      })),
    };
    const revisions = {
      last: lastRevision,
      rest: approvalId ? [] : await revisionEntries(db, { cursor: lastRevision, take }),
    };

    const items: AuditEntry[] = [];
    for (;;) {
      const newer = Number(events.rest[0]?.at ?? 0) >= Number(revisions.rest[0]?.at ?? 0) ? events : revisions;
      const entry = newer.rest.shift();
      if (!entry) return { items, next: null };
      if (items.length === limit) return { items, next: [events.last, revisions.last].join('-') };
      items.push(entry);
      newer.last = entry.id;
    }
  },
});
