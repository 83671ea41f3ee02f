import { setTimeout as sleep } from 'node:timers/promises';
import { OWNER } from '../fleet.js';
import { type BotMessage, type FakeChat, person } from '../telegram/fake-chat.js';
import { until } from '../until.js';
import type { Deployment } from './deployment.js';
import { pick, type Random } from './random.js';

const MODEL_MS = 100;
const APPROVE_EVERY_MS = 1000;
const DRAIN_MS = 600_000;

const KINDS = {
  chat: { parts: 13, text: (tag: string) => `@zao-stock what about ${tag}?` },
  supervised: { parts: 1, text: (tag: string) => `@supervised what about ${tag}?` },
  capped: { parts: 1, text: (tag: string) => `@thrifty what about ${tag}?` },
  command: { parts: 3, text: (tag: string) => `/add@wavewarz_bot Look into ${tag}` },
  contribution: { parts: 2, text: (tag: string) => `/contribute@wavewarz_bot fact: the crate ${tag} is in the van` },
  poison: { parts: 0, text: (tag: string) => `@zao-stock poison \u0000\ud800 ${tag}` },
};
type Kind = keyof typeof KINDS;
const MIX = Object.entries(KINDS).flatMap(([kind, { parts }]) => Array<Kind>(parts).fill(kind as Kind));

export const TAG = /\bm\d+x\b/;

export interface Sent {
  kind: Kind;
  tag: string;
  group: FakeChat;
  id: number;
  at: number;
}

export const answersTo = ({ group, id }: Sent): BotMessage[] => group.messages.filter(({ replyTo }) => replyTo === id);

/** Members who chat, give commands and contribute at a steady rate, and an owner who approves every draft twice at once. */
export class Traffic {
  readonly sent: Sent[] = [];
  isOver = false;

  constructor(
    private readonly deployment: Deployment,
    private readonly random: Random,
  ) {
    deployment.fleet.dm('zoe');
    deployment.fleet.model.delayMs = MODEL_MS;
  }

  async run(count: number, perSecond: number): Promise<void> {
    const approving = this.keepApproving();
    const startedAt = performance.now();
    for (let n = 0; n < count; n++) {
      await sleep(Math.max(0, startedAt + (n * 1000) / perSecond - performance.now()));
      // Some messages come in pairs, so that there is an order to keep.
      this.send(pick(MIX, this.random), this.random() < 0.2 ? this.sent.at(-1)?.group : undefined);
    }
    this.isOver = true;
    await approving;
  }

  send(kind: Kind, group = pick(this.deployment.groups, this.random)): void {
    const tag = `m${this.sent.length}x`;
    const { message_id: id } = group.say(kind === 'command' ? OWNER : person(), KINDS[kind].text(tag));
    this.sent.push({ kind, tag, group, id, at: performance.now() });
  }

  /** Whether every message and work row came to an end, one way or another. */
  async drain(): Promise<boolean> {
    const { fleet } = this.deployment;
    const isDrained = async () => {
      await this.approveDrafts();
      await fleet.settled();
      return (await fleet.db.turn.count({ where: { outcome: { in: ['pending', 'awaiting_approval'] } } })) === 0;
    };
    return until(() => isDrained().catch(() => false), 'the fleet to drain', DRAIN_MS).catch(() => false);
  }

  private async keepApproving(): Promise<void> {
    const { model, telegram } = this.deployment.fleet;
    while (!this.isOver) {
      // The admin service may be down. The drafts then wait for the next round.
      await this.approveDrafts().catch(() => undefined);
      model.requests.length = telegram.calls.length = 0;
      await sleep(APPROVE_EVERY_MS);
    }
  }

  private async approveDrafts(): Promise<void> {
    const { fleet } = this.deployment;
    const drafts = await fleet.db.approval.findMany({
      where: { status: 'pending', kind: 'post' },
      select: { id: true },
    });
    for (const { id } of drafts) await Promise.all([1, 2].map(() => fleet.api.post(`/api/approvals/${id}/approve`)));
  }
}
