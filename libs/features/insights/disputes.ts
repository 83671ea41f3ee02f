import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, approvalsAbout, defineKind, pendingApprovals } from '#approvals';
import { playgroundChatIds } from '#bots';
import type { Insight, Tx } from '#db';
import { Clock } from '#time';
import { OutdatedReplies } from './outdated-replies.js';
import { describeScopes, ORIGINS } from './scope.js';

/** A run posts at most this many cards. Further contradictions wait in the approval queue. */
const CARDS_PER_RUN = 10;

const Side = z.object({ id: z.string(), text: z.string(), about: z.string() });

type Party = Pick<Insight, 'id' | 'text' | 'bot' | 'basis' | 'chatId'>;

/** Pairs of insights that contradict each other. Only the owner decides which one is kept. */
@Injectable()
export class Disputes {
  constructor(
    private readonly approvals: Approvals,
    private readonly outdatedReplies: OutdatedReplies,
    private readonly clock: Clock,
  ) {}

  readonly kind = defineKind({
    name: 'contradiction',
    host: 'consolidator',
    payload: z.object({ a: Side, b: Side }),
    ownerOnly: true,
    labels: { approve: 'Keep A', reject: 'Keep B' },
    rejection: 'B stands, and A is retired.',
    card: ({ a, b }) => ({
      title: 'These two insights contradict each other. Keep A (y) or B (n)?',
      body: `A: ${a.text}\n${a.about}\n\nB: ${b.text}\n${b.about}`,
    }),
    apply: async (tx, { a, b }) => {
      await this.settle(tx, a.id, b.id);
      return 'A stands, and B is retired.';
    },
    closed: (tx, { a, b }) => this.settle(tx, b.id, a.id),
  });

  /** In each pair the newer comes first. */
  async raise(tx: Tx, pairs: [Party, Party][]): Promise<void> {
    const scopeOf = await describeScopes(tx, pairs.flat());
    const sideOf = (party: Party) => ({
      id: party.id,
      text: party.text,
      about: `From ${ORIGINS[party.basis]}, for ${scopeOf(party)}.`,
    });
    const rooms = await playgroundChatIds(tx);
    for (const [index, [a, b]] of pairs.entries()) {
      // A contradiction that the playground raised gets its card there.
      const chatId = rooms.find((room) => room === a.chatId || room === b.chatId);
      const origin = chatId === undefined ? undefined : { chatId, topic: 0 };
      const request = { bot: a.bot, origin, cards: index < CARDS_PER_RUN ? 'owner' : 'none' } as const;
      await this.approvals.request(tx, this.kind, { a: sideOf(a), b: sideOf(b) }, request);
    }
  }

  /** Erases the cards that quote these insights. One that was open is raised again if both of its sides are still there. */
  async rewrite(tx: Tx, ids: string[]): Promise<void> {
    const about = await approvalsAbout(tx, { kindPrefix: this.kind.name, field: 'id', ids });
    const cards = about.map(({ id, status, payload }) => {
      const { a, b } = this.kind.payload.parse(payload);
      return { id, isOpen: status === 'pending', sides: [a.id, b.id] };
    });
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );

    const parties = cards.flatMap(({ sides }) => sides);
    const left = await tx.insight.findMany({ where: { id: { in: parties } } });
    const pairs = cards.flatMap(({ isOpen, sides }): [Party, Party][] => {
      const [a, b] = sides.map((side) => left.find(({ id }) => id === side));
      return isOpen && a && b ? [[a, b]] : [];
    });
    await this.raise(tx, pairs);
    await this.release(tx, parties);
  }

  /** Makes these insights active again, except those that an open card is still about. */
  private async release(tx: Tx, ids: string[]): Promise<void> {
    const open = (await pendingApprovals(tx, this.kind)).flatMap(({ payload: { a, b } }) => [a.id, b.id]);
    await tx.insight.updateMany({
      where: { id: { in: ids.filter((id) => !open.includes(id)) }, status: 'disputed' },
      data: { status: 'active', referredAt: this.clock.date() },
    });
  }

  private async settle(tx: Tx, winner: string, loser: string): Promise<void> {
    await this.outdatedReplies.withdraw(tx, await tx.insight.findMany({ where: { id: loser } }));
    await tx.insight.updateMany({ where: { id: loser }, data: { status: 'retired' } });
    await this.release(tx, [winner]);
  }
}
