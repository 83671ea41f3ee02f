import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { field, Settings } from '#config';
import { MINUTE_MS } from '#time';

/** `options.feeds` in a bot's `triggers.yaml`. */
export const FeedOptions = z.strictObject({
  /** What items are scored against. By default, the opening of the bot's persona. */
  interests: z.string().min(1).max(2000).optional(),
  heads_up: z.boolean().default(true),
});

@Injectable()
export class FeedSettings {
  readonly pollMs: number;
  readonly dailyCap: number;

  constructor(settings: Settings) {
    const values = settings.section({
      FEEDS_POLL_MINUTES: field.positiveCount.default(60),
      FEEDS_DAILY_CAP: field.count.default(5),
    });
    this.pollMs = values.FEEDS_POLL_MINUTES * MINUTE_MS;
    this.dailyCap = values.FEEDS_DAILY_CAP;
  }
}
