import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, People, PLAYGROUND_OWNER, playgroundChatIds } from '#bots';
import { Settings } from '#config';
import type { Insight, Prisma, Tx } from '#db';
import { Refusal } from '#errors';
import { type Button, type Content, Posts } from '#posts';
import { defineOperation, type Operation } from '#skill';
import { Clock, DAY_MS, HOUR_MS } from '#time';
import { describeScopes, ORIGINS, shared, staleBefore } from './scope.js';

/** A little under seven days, since nights differ in length and runs in their timing. */
const WEEK_MS = 7 * DAY_MS - 3 * HOUR_MS;
const MOST_ON_A_CARD = 20;
const BUTTONS_PER_ROW = 4;
const ANSWER = 'insights.answer';
const IN_ORDER = [{ promotedAt: 'desc' }, { id: 'desc' }] as const;

const isOpen = ({ reviewed, status }: Insight) => !reviewed && status === 'active';

/** The week's insights that stay in one chat, for the owner to share or keep. */
@Injectable()
export class SharingCard {
  constructor(
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly people: People,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  readonly operation: Operation = defineOperation({
    name: ANSWER,
    description: 'Share or keep insights from the weekly card',
    input: z.object({ ids: z.array(z.string()), share: z.boolean() }),
    access: { role: 'owner' },
    writes: true,
    run: async ({ ids, share }, { db }) => {
      const changed = await db.insight.updateManyAndReturn({
        where: { id: { in: ids }, reviewed: false, status: 'active' },
        data: share ? shared() : { reviewed: true },
      });
      if (changed.length === 0) throw new Refusal('That has been decided already.', 'conflict');
      await this.redraw(db, changed);
      return share ? 'Shared with every bot.' : 'Kept where it was said.';
    },
  });

  /**
   * Posts the card, unless there was one this week or there is nothing to offer. It quotes DMs, so no deputy gets it.
   */
  async offer(tx: Tx, runId: string): Promise<void> {
    if (await tx.consolidation.count({ where: { offeredAt: { gt: this.clock.ago(WEEK_MS) } } })) return;
    const where = await this.unoffered(tx);
    const insights = await tx.insight.findMany({
      where,
      orderBy: [...IN_ORDER],
      take: MOST_ON_A_CARD,
    });
    if (insights.length === 0) return;

    const { ownerId } = await this.people.fleet(tx);
    const more = (await tx.insight.count({ where })) - insights.length;
    const footer = more > 0 ? `${more} more wait for next week, or on the portal's Insights page.` : undefined;
    const cardId = await this.posts.tell(tx, ownerId ?? PLAYGROUND_OWNER, { ...(await cardOf(tx, insights)), footer });
    await tx.insight.updateMany({ where: { id: { in: insights.map(({ id }) => id) } }, data: { cardId } });
    await tx.consolidation.update({ where: { id: runId }, data: { offeredAt: this.clock.date() } });
  }

  /** Brings the cards that showed these insights up to date. */
  async redraw(tx: Tx, changed: Pick<Insight, 'cardId'>[]): Promise<void> {
    for (const cardId of new Set(changed.flatMap((insight) => insight.cardId ?? []))) {
      const insights = await tx.insight.findMany({ where: { cardId }, orderBy: [...IN_ORDER] });
      await this.posts.edit(tx, cardId, await cardOf(tx, insights));
    }
  }

  /** What was learned in the playground stays off a card that goes to a real chat. */
  private async unoffered(tx: Tx): Promise<Prisma.InsightWhereInput> {
    const isConnected = this.bots.all.some((bot) => this.bots.isConnected(bot));
    const goesToRealChat = isConnected && (await this.people.fleet(tx)).ownerId;
    const notIn = goesToRealChat ? await playgroundChatIds(tx) : [];
    const referredAt = { gte: staleBefore(this.settings.zone) };
    return { chatId: { not: null, notIn }, status: 'active', reviewed: false, cardId: null, referredAt };
  }
}

async function cardOf(tx: Tx, insights: Insight[]): Promise<Content> {
  const scopeOf = await describeScopes(tx, insights);
  const stateOf = (insight: Insight) => {
    if (insight.status !== 'active') return 'Retired.';
    if (insight.chatId === null) return 'Shared.';
    return insight.reviewed
      ? `Kept for ${scopeOf(insight)}.`
      : `From ${ORIGINS[insight.basis]}. Now only for ${scopeOf(insight)}.`;
  };
  const button = (label: string, some: Insight[], share: boolean): Button => ({
    label,
    operation: ANSWER,
    input: { ids: some.map(({ id }) => id), share },
  });

  const open = insights.filter(isOpen);
  const singles = open.map((insight) => button(`Share ${insights.indexOf(insight) + 1}`, [insight], true));
  const rows = Array.from({ length: Math.ceil(singles.length / BUTTONS_PER_ROW) }, (_, row) =>
    singles.slice(row * BUTTONS_PER_ROW, (row + 1) * BUTTONS_PER_ROW),
  );
  const forAll = [button('Share all', open, true), button('Keep the rest', open, false)];
  return {
    header: 'What the bots have learned. Share it with every bot, or keep it where it was said?',
    text:
      insights.map((insight, index) => `${index + 1}. ${insight.text}\n${stateOf(insight)}`).join('\n\n') ||
      'Nothing is left.',
    buttons: open.length > 0 ? [...rows, forAll] : undefined,
  };
}
