import { isLockHeld, type RedisLink } from '#bus';
import type { BotConfig } from '#config';
import type { Db } from '#db';
import { accountIdOf } from './account.js';

const CONFLICT_SECONDS = 60;

/** Whether another program is polling with a bot's token. */
export type PollerState = 'alone' | 'competing';

export const pollerLock = (bot: BotConfig): string => `poller:${accountIdOf(bot)}`;
const conflictKey = (bot: BotConfig) => `poll-conflict:${accountIdOf(bot)}`;

export async function noteConflict(redis: RedisLink, bot: BotConfig): Promise<void> {
  await redis.shared.set(conflictKey(bot), 1, 'EX', CONFLICT_SECONDS).catch(() => undefined);
}

/** What the fleet's own poller has seen in the last minute. Undefined when no replica is polling for the bot. */
export async function pollerState(db: Db, redis: RedisLink, bot: BotConfig): Promise<PollerState | undefined> {
  if (!(await isLockHeld(db, pollerLock(bot)))) return undefined;
  return (await redis.shared.exists(conflictKey(bot))) ? 'competing' : 'alone';
}
