import { Injectable } from '@nestjs/common';
import { batched, Db, type Tx } from '#db';

export interface LimitRequest {
  key: string;
  /** Asking again with the same id gives the same answer, and counts once. */
  requestId: string;
  max: number;
  windowMs: number;
  /** When the request was made, if that was not now. */
  at?: Date;
}

/** `first_refusal` comes once per window: it is the one to tell the person about. */
export type LimitVerdict = 'allowed' | 'first_refusal' | 'refused';

/** Sliding-window limits in Postgres, exact across replicas. */
@Injectable()
export class Limits {
  constructor(private readonly db: Db) {}

  readonly take = batched((requests: LimitRequest[]) => this.takeAll(this.db, requests));

  /** Takes several at once. Rolling `tx` back returns them; keep it short, as it holds a lock that all limits share. */
  async takeAll(tx: Tx, requests: LimitRequest[]): Promise<LimitVerdict[]> {
    const input = requests.map((request) => ({
      ...request,
      windowMs: Math.round(request.windowMs),
      at: request.at ?? new Date(),
    }));
    const rows = await this.db.batch<{ answer: LimitVerdict }>('SELECT answer FROM take_limits($1::jsonb)', input, tx);
    return rows.map(({ answer }) => answer);
  }

  /** True for one request per window. */
  async isFirst(key: string, requestId: string, windowMs: number): Promise<boolean> {
    return (await this.take({ key, requestId, max: 1, windowMs })) === 'allowed';
  }
}
