import { createHash } from 'node:crypto';
import { asJson, type Lifecycle, type Tx } from '#db';
import { Refusal } from '#errors';

/** A request that may be delivered twice. */
export interface Repeatable {
  key: string;
  /** For a key that a client chose: a digest of what it asked, so that the key cannot stand for anything else. */
  asked?: string;
}

interface Stored {
  asked?: string;
  running?: true;
  value?: unknown;
  erased?: true;
}

/** Every other receipt's key begins with the id of its turn. */
const FROM_CLIENT = 'client/';

const STILL_RUNNING = 'Your earlier attempt has not finished. Check whether it took effect, or try again shortly.';

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** One client's key never matches another's. */
export function clientRequest(client: unknown, key: string, asked: unknown): Repeatable {
  return { key: FROM_CLIENT + digestOf([client, key]), asked: digestOf(asked) };
}

/**
 * Runs `work` unless the request has a receipt, and otherwise gives the answer that it had. In a transaction, a
 * simultaneous repeat waits for the first one to commit.
 */
export async function withReceipt<Answer>(tx: Tx, request: Repeatable, work: () => Promise<Answer>): Promise<Answer> {
  const { key, asked } = request;
  const running = { key, answer: asJson({ asked, running: true }) };
  const { count } = await tx.receipt.createMany({ data: running, skipDuplicates: true });
  if (count === 0) return (await earlierAnswer(tx, request)) as Answer;

  const value = await work();
  const answer = asJson({ asked, value });
  // The work may have erased this receipt with its turn, as /forget does.
  await tx.receipt.upsert({ where: { key }, create: { key, answer }, update: { answer } });
  return value;
}

async function earlierAnswer(tx: Tx, { key, asked }: Repeatable): Promise<unknown> {
  const stored = (await tx.receipt.findUnique({ where: { key } }))?.answer as Stored | undefined;
  if (!stored || stored.running) throw new Refusal(STILL_RUNNING, 'unavailable');
  if (stored.erased) throw new Refusal('That was done already.', 'conflict');
  if (stored.asked === asked) return stored.value;
  throw new Refusal(
    'Your earlier attempt did arrive, with other values, so this one was not saved. Check what was saved first.',
    'conflict',
  );
}

/** For work that runs in no transaction, and so has no rollback to take the receipt away when it fails. */
export function withReceiptUnlessFailed<Answer>(tx: Tx, request: Repeatable, work: () => Promise<Answer>) {
  return withReceipt(tx, request, () =>
    work().catch(async (error: unknown) => {
      await tx.receipt.deleteMany({ where: { key: request.key } });
      throw error;
    }),
  );
}

/** For requests that are too old to be delivered a second time. */
export async function pruneReceipts(tx: Tx, before: Date): Promise<void> {
  await tx.receipt.deleteMany({ where: { createdAt: { lt: before } } });
}

export const RECEIPTS_LIFECYCLE: Lifecycle = {
  async eraseTurns(tx, { ids }) {
    await tx.$executeRaw`DELETE FROM "Receipt" WHERE left(key, 36) = ANY (${ids})`;
  },
  /** An answer to a client may quote any member. The receipts stay, so that no write is repeated. */
  async forget(tx) {
    await tx.receipt.updateMany({ where: { key: { startsWith: FROM_CLIENT } }, data: { answer: { erased: true } } });
  },
  async expire(tx, cutoff) {
    await tx.receipt.deleteMany({ where: { key: { startsWith: FROM_CLIENT }, createdAt: { lt: cutoff } } });
  },
};
