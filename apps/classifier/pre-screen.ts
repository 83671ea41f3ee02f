import { Injectable } from '@nestjs/common';
import type { BotContext } from '#bots';
import type { Update } from '#conversations';
import { Models, screenPrompt, SUSPICION } from '#models';

export interface Screening {
  blocked: boolean;
  reason: string;
  costUsd: number;
}

/** The quoted message is screened too, if the member wrote it or adds no words to it. */
function wordsOf({ text, from, repliedTo }: Update): string {
  if (!repliedTo || repliedTo.isOwn) return text;
  const isTheirs = repliedTo.from.id === from.id && !repliedTo.forwarded;
  return isTheirs || !text ? `${repliedTo.text}\n\n${text}`.trim() : text;
}

@Injectable()
export class PreScreen {
  constructor(private readonly models: Models) {}

  async screen({ bot, roles }: BotContext, update: Update, signal: AbortSignal): Promise<Screening> {
    const words = wordsOf(update);
    if (!words) return { blocked: false, reason: 'no words to screen', costUsd: 0 };

    const { verdict, costUsd } = await this.models.judge(SUSPICION, {
      ...screenPrompt(words),
      bot,
      purpose: 'pre-screen',
      key: `${update.turnId}/pre-screen`,
      turnId: update.turnId,
      memberId: roles.has('owner') ? undefined : update.from.id,
      signal,
    });
    if (!verdict) return { blocked: true, reason: 'the pre-screen refused to judge it', costUsd };
    const blocked = verdict.suspicion > bot.triggers.thresholds.suspicion;
    return {
      blocked,
      reason: `suspicion ${verdict.suspicion}${blocked && verdict.reason ? `: ${verdict.reason}` : ''}`,
      costUsd,
    };
  }
}
