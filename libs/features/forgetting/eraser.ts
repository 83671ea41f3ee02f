import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import type { Tx } from '#db';

const BLANK = { content: { text: '' }, reason: null };

/** Knows every table that a conversation's words reach. */
@Injectable()
export class Eraser {
  constructor(private readonly approvals: Approvals) {}

  /** Removes these turns and all that was stored for them. `running` is the turn that asked, whose work must end. */
  async turns(tx: Tx, ids: string[], running?: string): Promise<void> {
    const cards = await tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Approval"
      WHERE (kind = 'tool' AND payload -> 'update' ->> 'turnId' = ANY (${ids})) OR payload -> 'post' ->> 'turnId' = ANY (${ids})
        OR (kind = 'correction' AND EXISTS (
          SELECT FROM jsonb_array_elements(payload -> 'fixes') fix JOIN "Post" p ON p.id = (fix ->> 'postId')::uuid
          WHERE p."turnId" = ANY (${ids}::uuid[])))`;
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );

    await tx.$executeRaw`
      WITH turns AS (DELETE FROM "Turn" WHERE id = ANY (${ids}::uuid[])),
        posts AS (DELETE FROM "Post" WHERE "turnId" = ANY (${ids}::uuid[])),
        showings AS (DELETE FROM "EntryShowing" WHERE "turnId" = ANY (${ids}::uuid[])),
        receipts AS (DELETE FROM "Receipt" WHERE left(key, 36) = ANY (${ids})),
        responses AS (UPDATE "ModelCall" SET response = NULL WHERE "turnId" = ANY (${ids}::uuid[]) AND response IS NOT NULL)
      DELETE FROM "Work" WHERE "turnId" = ANY (${ids}::uuid[]) AND "turnId" IS DISTINCT FROM ${running ?? null}::uuid`;
  }

  /** A member's silenced drafts, and the breaker's alerts that quote them. Those keep their Resume button. */
  async rejections(tx: Tx, userId: string): Promise<void> {
    await tx.$executeRaw`
      WITH gone AS (DELETE FROM "Rejection" WHERE "userId" = ${userId} RETURNING at)
      UPDATE "Post" SET content = content || '{"text": ""}'
      WHERE key LIKE 'alert:breaker:%' AND "createdAt" >= (SELECT min(at) - interval '1 minute' FROM gone)`;
  }

  /** A model's answer that was still on its way when its turn was forgotten. */
  async lateAnswers(tx: Tx): Promise<void> {
    await tx.$executeRaw`
      UPDATE "ModelCall" c SET response = NULL
      WHERE response IS NOT NULL AND "turnId" IS NOT NULL AND NOT EXISTS (SELECT FROM "Turn" WHERE id = c."turnId")`;
  }

  /** What belongs to no turn. A post with a key keeps its row, so that it is never posted again. */
  async leftoversBefore(tx: Tx, cutoff: Date): Promise<void> {
    const createdAt = { lt: cutoff };
    const open = await tx.approval.findMany({
      where: { status: { in: ['pending', 'failed'] } },
      select: { cardIds: true },
    });
    const ended = {
      createdAt,
      status: { in: ['sent' as const, 'unknown' as const, 'failed' as const, 'silenced' as const] },
      id: { notIn: open.flatMap(({ cardIds }) => cardIds) },
    };
    await tx.post.deleteMany({ where: { ...ended, key: null } });
    await tx.post.updateMany({ where: { ...ended, content: { not: BLANK.content } }, data: BLANK });
    await tx.rejection.deleteMany({ where: { at: createdAt } });
    await tx.work.deleteMany({ where: { status: 'failed', createdAt, dueAt: createdAt } });
  }
}
