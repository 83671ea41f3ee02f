import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { RedisLink } from '#bus';
import { MINUTE_MS, Outage, pause, Settings } from '#config';
import type { Chat } from '#db';

/** A longer wait goes back to the bus, so that it holds nothing here. */
const LONGEST_SLEEP_MS = 2500;
/** While a call is under way its place is dated this far ahead, and waiters look again this often. */
const IN_FLIGHT = { aheadMs: 2000, recheckMs: 20 };

const NOW = `local time = redis.call('TIME') local now = time[1] * 1000 + math.ceil(time[2] / 1000)`;

/** KEYS: the 429 hold, then the sliding windows. Answers {0, 0} with a place in each, or {the full window, the wait}. */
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

/** Dates the place from Telegram's answer, the latest moment at which it can have counted the call. */
const STAMP = `${NOW} for i = 2, #KEYS do redis.call('ZADD', KEYS[i], now, ARGV[1]) end`;

interface Scripts {
  takePlace(keyCount: number, ...args: (string | number)[]): Promise<[fullKey: number, waitMs: number]>;
  stampPlace(keyCount: number, ...args: string[]): Promise<null>;
}

/** Telegram's flood limits as sliding windows in Redis, shared by every replica. */
@Injectable()
export class Pacer {
  private readonly scripts: Scripts;
  /** When a bot's own window is full, only the first in its line keeps asking. */
  private readonly lines = new Map<string, LimitFunction>();

  constructor(
    private readonly redis: RedisLink,
    private readonly settings: Settings,
  ) {
    redis.shared.defineCommand('takePlace', { lua: TAKE });
    redis.shared.defineCommand('stampPlace', { lua: STAMP });
    this.scripts = redis.shared as unknown as Scripts;
  }

  /** Runs `call` when the limits allow it. Throws an Outage, before calling, if that is a while off. */
  async pace<Result>(bot: string, chat: Chat, signal: AbortSignal, call: () => Promise<Result>): Promise<Result> {
    const { SEND_GAP_MS, SENDS_PER_GROUP_MINUTE, SENDS_PER_BOT_SECOND } = this.settings.values;
    const windows = [
      { key: `pace:${bot}:${chat.id}:gap`, max: 1, spanMs: SEND_GAP_MS },
      ...(chat.kind === 'group'
        ? [{ key: `pace:${bot}:${chat.id}:minute`, max: SENDS_PER_GROUP_MINUTE, spanMs: MINUTE_MS }]
        : []),
      { key: `pace:${bot}`, max: SENDS_PER_BOT_SECOND, spanMs: 1000 },
    ];
    const keys = [holdKey(bot, chat), ...windows.map(({ key }) => key)];
    const place = randomUUID();

    const take = async (): Promise<number> => {
      while (!signal.aborted) {
        const limits = windows.flatMap(({ max, spanMs }) => [max, spanMs]);
        const [fullKey, waitMs] = await this.scripts.takePlace(keys.length, ...keys, place, ...limits).catch(() => {
          throw new Outage('Redis does not answer.', 1000);
        });
        if (fullKey !== keys.length) return waitMs;
        await pause(waitMs, signal);
      }
      throw new Outage('Interrupted while waiting to send.', 0);
    };
    for (let waitMs; (waitMs = await this.lineOf(bot)(take)) > 0; await pause(waitMs, signal)) {
      if (waitMs > LONGEST_SLEEP_MS) throw new Outage("Waiting for Telegram's flood limit.", waitMs);
    }
    try {
      return await call();
    } finally {
      this.scripts.stampPlace(keys.length, ...keys, place).catch(() => undefined);
    }
  }

  /** After a 429, keeps every topic of the chat quiet for as long as Telegram asked. */
  async hold(bot: string, chat: Chat, ms: number): Promise<void> {
    await this.redis.shared.set(holdKey(bot, chat), 1, 'PX', ms).catch(() => undefined);
  }

  private lineOf(bot: string): LimitFunction {
    const line = this.lines.get(bot) ?? pLimit(1);
    this.lines.set(bot, line);
    return line;
  }
}

function holdKey(bot: string, chat: Chat): string {
  return `pace:${bot}:${chat.id}:hold`;
}
