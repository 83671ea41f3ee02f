import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Limits } from '#bots';
import { Settings } from '#config';
import { type Chat, Db, type Tx } from '#db';
import { Refusal } from '#errors';
import { DAY_MS } from '#time';
import { BudgetDays } from './budget-days.js';

/** How many of something costly may be started in one of the fleet's days. */
export interface DailyQuota {
  /** A plural, such as `coding tasks`. Quotas of the same name share their counts. */
  name: string;
  perUser: number;
  perGroup: number;
  perFleet: number;
}

export interface QuotaRequest {
  /** Asking again with the same id counts once. */
  requestId: string;
  userId: string;
  chat: Pick<Chat, 'id' | 'kind'>;
}

const prefixOf = ({ name }: DailyQuota) => `quota/${name}/`;

@Injectable()
export class DailyQuotas {
  constructor(
    private readonly db: Db,
    private readonly limits: Limits,
    private readonly settings: Settings,
    private readonly days: BudgetDays,
  ) {}

  /** Takes one from the user's, the group's and the fleet's day, or refuses and takes none. Let the refusal end `tx`. */
  async take(tx: Tx, quota: DailyQuota, { requestId, userId, chat }: QuotaRequest): Promise<void> {
    const { day, endsAt } = await this.days.begin(tx);
    const end = DateTime.fromJSDate(endsAt, { zone: this.settings.zone }).setLocale('en-US');
    const reset = end.toFormat(end.hour === 0 && end.minute === 0 ? "'midnight', ZZZZ" : 'HH:mm ZZZZ');
    const shares = [
      { scope: `user/${userId}`, max: quota.perUser, holder: 'You have used your' },
      ...(chat.kind === 'group'
        ? [{ scope: `group/${chat.id}`, max: quota.perGroup, holder: 'This group has used its' }]
        : []),
      { scope: 'fleet', max: quota.perFleet, holder: 'The fleet has used its' },
    ];
    // The key ends with the day, so the window only has to outlast it, even across a change of zone.
    const requests = shares.map(({ scope, max }) => ({
      key: `${prefixOf(quota)}${scope}/${day}`,
      requestId,
      max,
      windowMs: 3 * DAY_MS,
    }));
    await this.db.transact(async (within) => {
      const verdicts = await this.limits.takeAll(within, requests);
      const spent = shares.find((_, index) => verdicts[index] !== 'allowed');
      if (!spent) return;
      throw new Refusal(
        `${spent.holder} daily quota of ${quota.name} (${spent.max}). It resets at ${reset}.`,
        'limited',
      );
    }, tx);
  }

  /** Undoes `take`, for a request that came to nothing. */
  async giveBack(tx: Tx, quota: DailyQuota, requestId: string): Promise<void> {
    await this.limits.giveBack(tx, prefixOf(quota), requestId);
  }
}
