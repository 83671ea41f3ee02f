import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { RedisLink } from '#bus';
import { OverShare, type Share } from '#channel';
import { Settings } from '#config';
import type { Chat } from '#db';
import { Outage } from '#errors';
import { MINUTE_MS, pause } from '#time';

/** For a longer wait the post goes back to the bus, so that it does not occupy a consumer. */
const LONGEST_SLEEP_MS = 2500;
/** The slot of a call that is under way is dated this far ahead, and waiting calls check again this often. */
const IN_FLIGHT = { aheadMs: 2000, recheckMs: 20 };

const NOW = `local time = redis.call('TIME') local now = time[1] * 1000 + math.ceil(time[2] / 1000)`;

/** A member always gets this part of a group's minute, and more only while the group has used less than `spareBelow`. */
const FAIR = { share: 1 / 5, spareBelow: 1 / 2, recheckMs: 1000, backlogMs: 5000 };

/**
 * KEYS: the member's window, the group's, and a flag for the member's backlog. ARGV: their share, the group's count
 * from which nothing is spare, and 1 if this post is in that backlog. Returns the wait, or -1 if it may go.
 */
const SHARE = `${NOW}
  for i = 1, 2 do redis.call('ZREMRANGEBYSCORE', KEYS[i], '-inf', now - ${MINUTE_MS} - 1) end
  local over = redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[1])
  local wait = -1
  if ARGV[3] ~= '1' then
    if not over and redis.call('EXISTS', KEYS[3]) == 0 then return -1 end
    wait = 0
  elseif over and redis.call('ZCARD', KEYS[2]) >= tonumber(ARGV[2]) then
    local oldest = tonumber(redis.call('ZRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2])
    wait = math.max(oldest + ${MINUTE_MS} + 1 - now, ${FAIR.recheckMs})
  end
  redis.call('SET', KEYS[3], 1, 'PX', math.max(wait + ${FAIR.backlogMs}, redis.call('PTTL', KEYS[3])))
  return wait`;

/** KEYS: the 429 hold, then the sliding windows. Takes a slot in each and returns {0, 0}, or else {the full one, the wait}. */
const TAKE = `${NOW}
  local held = redis.call('PTTL', KEYS[1])
  if held > 0 then return {1, held} end
  for i = 2, #KEYS do
    local max, span = tonumber(ARGV[2 * i - 2]), tonumber(ARGV[2 * i - 1])
    redis.call('ZREMRANGEBYSCORE', KEYS[i], '-inf', now - span - 1)
    if redis.call('ZCARD', KEYS[i]) >= max then
      local oldest = tonumber(redis.call('ZRANGE', KEYS[i], 0, 0, 'WITHSCORES')[2])
      return {i, oldest > now and math.max(span, ${IN_FLIGHT.recheckMs}) or oldest + span + 1 - now}
    end
  end
  for i = 2, #KEYS do
    redis.call('ZADD', KEYS[i], now + ${IN_FLIGHT.aheadMs}, ARGV[1])
    redis.call('PEXPIRE', KEYS[i], ARGV[2 * i - 1] + ${MINUTE_MS})
  end
  return {0, 0}`;

/** Dates the slot from Telegram's answer, which is the latest moment at which Telegram can have counted the call. */
const STAMP = `${NOW} for i = 2, #KEYS do redis.call('ZADD', KEYS[i], now, ARGV[1]) end`;

const redisAway = (): never => {
  throw new Outage('Redis does not answer.', 1000);
};

interface Scripts {
  checkShare(keyCount: number, ...args: (string | number)[]): Promise<number>;
  takeSlot(keyCount: number, ...args: (string | number)[]): Promise<[fullKey: number, waitMs: number]>;
  stampSlot(keyCount: number, ...args: string[]): Promise<null>;
}

/** Telegram's flood limits as sliding windows in Redis, shared by every replica. */
@Injectable()
export class Pacer {
  private readonly scripts: Scripts;
  /** When a bot's own window is full, only the first of its waiting posts polls Redis. */
  private readonly queues = new Map<string, LimitFunction>();

  constructor(
    private readonly redis: RedisLink,
    private readonly settings: Settings,
  ) {
    redis.shared.defineCommand('checkShare', { lua: SHARE });
    redis.shared.defineCommand('takeSlot', { lua: TAKE });
    redis.shared.defineCommand('stampSlot', { lua: STAMP });
    this.scripts = redis.shared as unknown as Scripts;
  }

  /** Runs `call` when the limits allow it. Throws an Outage, before calling, if the wait would be long. */
  async pace<Result>(
    bot: string,
    chat: Chat,
    share: Share | undefined,
    signal: AbortSignal,
    call: () => Promise<Result>,
  ): Promise<Result> {
    const { SEND_GAP_MS, SENDS_PER_GROUP_MINUTE, SENDS_PER_BOT_SECOND } = this.settings.values;
    if (share) await this.requireShare(bot, chat, share);
    const windows = [
      { key: `pace:${bot}:${chat.id}:gap`, max: 1, spanMs: SEND_GAP_MS },
      ...(chat.kind === 'group' ? [{ key: minuteKey(bot, chat), max: SENDS_PER_GROUP_MINUTE, spanMs: MINUTE_MS }] : []),
      ...(share ? [{ key: minuteKey(bot, chat, share), max: SENDS_PER_GROUP_MINUTE, spanMs: MINUTE_MS }] : []),
      { key: `pace:${bot}`, max: SENDS_PER_BOT_SECOND, spanMs: 1000 },
    ];
    const keys = [holdKey(bot, chat), ...windows.map(({ key }) => key)];
    const slot = randomUUID();

    const take = async (): Promise<number> => {
      while (!signal.aborted) {
        const limits = windows.flatMap(({ max, spanMs }) => [max, spanMs]);
        const [fullKey, waitMs] = await this.scripts.takeSlot(keys.length, ...keys, slot, ...limits).catch(redisAway);
        if (fullKey !== keys.length) return waitMs;
        await pause(waitMs, signal);
      }
      throw new Outage('Interrupted while waiting to send.', 0);
    };
    for (let waitMs; (waitMs = await this.queueOf(bot)(take)) > 0; await pause(waitMs, signal)) {
      if (waitMs > LONGEST_SLEEP_MS) throw new Outage("Waiting for Telegram's flood limit.", waitMs);
    }
    try {
      return await call();
    } finally {
      this.scripts.stampSlot(keys.length, ...keys, slot).catch(() => undefined);
    }
  }

  /** After a 429, keeps every topic of the chat quiet for as long as Telegram asked. */
  async hold(bot: string, chat: Chat, ms: number): Promise<void> {
    await this.redis.shared.set(holdKey(bot, chat), 1, 'PX', ms).catch(() => undefined);
  }

  private async requireShare(bot: string, chat: Chat, share: Share): Promise<void> {
    const max = this.settings.values.SENDS_PER_GROUP_MINUTE;
    const own = minuteKey(bot, chat, share);
    const keys = [own, minuteKey(bot, chat), `${own}:backlog`];
    const limits = [Math.ceil(max * FAIR.share), Math.ceil(max * FAIR.spareBelow), Number(share.isBacklog)];
    const waitMs = await this.scripts.checkShare(keys.length, ...keys, ...limits).catch(redisAway);
    if (waitMs >= 0) throw new OverShare("This member has had their share of the group's sends.", waitMs);
  }

  private queueOf(bot: string): LimitFunction {
    const queue = this.queues.get(bot) ?? pLimit(1);
    this.queues.set(bot, queue);
    return queue;
  }
}

function minuteKey(bot: string, chat: Chat, share?: Share): string {
  return `pace:${bot}:${chat.id}:minute${share ? `:member:${share.memberId}` : ''}`;
}

function holdKey(bot: string, chat: Chat): string {
  return `pace:${bot}:${chat.id}:hold`;
}
