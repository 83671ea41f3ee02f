import { type BotSetup, type FleetSetup, TestFleet } from '../fleet.js';
import { type FakeChat, person } from '../telegram/fake-chat.js';
import { until } from '../until.js';

const FIRST_GROUP = -1_003_000_000_000;

/** The product's own pacing and leases, which the test kit loosens, and budgets that a benchmark cannot reach. */
const PRODUCTION = {
  SEND_GAP_MS: undefined,
  SENDS_PER_GROUP_MINUTE: undefined,
  LEASE_MS: undefined,
  DAILY_BUDGET_USD: '100000',
  MONTHLY_BUDGET_USD: '100000',
};

/** A fleet as a user runs it, on its embedded servers, with many allowed groups. */
export class Crowd {
  private lastGroup = 0;

  private constructor(
    readonly fleet: TestFleet,
    readonly bots: string[],
  ) {}

  static async prepare(bots: Record<string, BotSetup>, groupCount: number, setup: FleetSetup = {}): Promise<Crowd> {
    const ALLOWED_GROUPS = Array.from({ length: groupCount }, (_, index) => FIRST_GROUP - index).join(',');
    const listed = Object.entries(bots).map(
      ([name, bot]) => [name, { ...bot, env: { ALLOWED_GROUPS, ...bot.env } }] as const,
    );
    const fleet = await new TestFleet().prepare({
      embedded: true,
      ...setup,
      bots: Object.fromEntries(listed),
      env: { ...PRODUCTION, ...setup.env },
    });
    return new Crowd(fleet, Object.keys(bots));
  }

  groups(count: number): FakeChat[] {
    return Array.from({ length: count }, () =>
      this.fleet.telegram.group(this.bots, { id: FIRST_GROUP - this.lastGroup++ }),
    );
  }

  /** One question in a new group. Answers with the milliseconds until its reply was posted. */
  async ask(bot = this.bots[0]): Promise<number> {
    const [group] = this.groups(1) as [FakeChat];
    const askedAt = performance.now();
    return (await group.ask(person(), `@${bot} what should I bring on the day?`)).at - askedAt;
  }

  /** Asks all at once, going round the groups and the bots. Answers with the seconds until the last reply. */
  async burst(questions: number, groupCount: number): Promise<number> {
    const groups = this.groups(groupCount);
    const askedAt = performance.now();
    for (let n = 0; n < questions; n++) {
      groups[n % groupCount]?.say(person(), `@${this.bots[n % this.bots.length]} could you look at question ${n}?`);
    }
    const replies = () => groups.flatMap(({ messages }) => messages).filter(({ text }) => text.startsWith('You said'));
    await until(() => replies().length >= questions, 'every reply', 300_000);
    return (Math.max(...replies().map(({ at }) => at)) - askedAt) / 1000;
  }
}
