import { Refusal } from '#errors';
import { costOf, formatUsd, promptTokensIn, type Providers, toUsd } from '#models';
import type { Usage } from '#prompts';
import { type MeteredCall, worstRelayedUsage } from '#providers/anthropic';

const bytesIn = (parts: string[]) => parts.reduce((total, part) => total + Buffer.byteLength(part), 0);

/** Counts what a run spends, a call at a time, and lets a call start only if its worst case still fits. */
export class Meter {
  /** In millionths of a dollar, like the budget. */
  spent = 0;
  private highestCost = 0;
  /** The latest call to each model. */
  private readonly previous = new Map<string, { parts: string[]; promptTokens: number }>();

  constructor(
    private readonly providers: Providers,
    private readonly budget: number,
    /** Stores the cost to book if the process crashes now. */
    private readonly record: (cost: number) => Promise<void>,
  ) {}

  /** `send` returns the usage, `free` if nothing was billed, or undefined if the call may have been billed. */
  async pay(call: MeteredCall, send: () => Promise<Usage | 'free' | undefined>): Promise<void> {
    const worst = this.worstCase(call);
    if (this.spent + Math.max(worst, this.highestCost) > this.budget) {
      const [spent, budget] = [this.spent, this.budget].map((micros) => formatUsd(toUsd(micros)));
      throw new Refusal(
        `The budget ran out: ${spent} of ${budget} is spent, and another step might not fit.`,
        'limited',
      );
    }
    await this.record(this.spent + worst);
    const usage = await send();
    if (usage === undefined) this.spent += worst;
    else if (usage !== 'free') this.add(call, usage);
    await this.record(this.spent);
  }

  private add(call: MeteredCall, usage: Usage): void {
    const cost = costOf(this.providers.model(call.model).price, usage);
    this.spent += cost;
    this.highestCost = Math.max(this.highestCost, cost);
    this.previous.set(call.model, { parts: call.parts, promptTokens: promptTokensIn(usage) });
  }

  /** The prompt has at most one token for each byte, and at most the last call's tokens plus the bytes added since. */
  private worstCase(call: MeteredCall): number {
    const { model, parts } = call;
    const previous = this.previous.get(model) ?? { parts: [], promptTokens: 0 };
    const added = parts.filter((part, index) => part !== previous.parts[index]);
    const promptTokens = Math.min(bytesIn(parts), previous.promptTokens + bytesIn(added));
    return costOf(this.providers.model(model).price, worstRelayedUsage(call, promptTokens));
  }
}
