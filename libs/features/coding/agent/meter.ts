import { Refusal } from '#errors';
import { formatUsd, type Prices, toMicros, toUsd, type Usage } from '#models';

/** The service's own framing, and its instructions for tools. */
const OVERHEAD_TOKENS = 1000;

export interface MeteredCall {
  model: string;
  /** The request in pieces: its settings, then each message. */
  parts: string[];
  maxTokens: number;
  /** Writing to the one-hour cache costs more. */
  cachesForAnHour: boolean;
}

const bytesIn = (parts: string[]) => parts.reduce((total, part) => total + Buffer.byteLength(part), 0);

/** Counts what a run spends, a call at a time, and lets a call start only if its worst case still fits. */
export class Meter {
  /** In millionths of a dollar, as is the budget. */
  spent = 0;
  private dearest = 0;
  /** By model. */
  private readonly previous = new Map<string, { parts: string[]; promptTokens: number }>();

  constructor(
    private readonly prices: Prices,
    private readonly budget: number,
    /** Stores what a crash at this moment would have cost. */
    private readonly record: (cost: number) => Promise<void>,
  ) {}

  /** `send` answers with the usage, with `free`, or with undefined if the call may have been billed. */
  async pay(call: MeteredCall, send: () => Promise<Usage | 'free' | undefined>): Promise<void> {
    const worst = this.worstCase(call);
    if (this.spent + Math.max(worst, this.dearest) > this.budget) {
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
    const cost = toMicros(this.prices.cost(call.model, usage));
    const promptTokens =
      usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
    this.spent += cost;
    this.dearest = Math.max(this.dearest, cost);
    this.previous.set(call.model, { parts: call.parts, promptTokens });
  }

  /** No token is shorter than a byte. The parts that the last call also had cost no more than it did. */
  private worstCase({ model, parts, maxTokens, cachesForAnHour }: MeteredCall): number {
    const previous = this.previous.get(model) ?? { parts: [], promptTokens: 0 };
    const added = parts.filter((part, index) => part !== previous.parts[index]);
    const promptTokens = Math.min(bytesIn(parts), previous.promptTokens + bytesIn(added));
    const written = promptTokens + OVERHEAD_TOKENS;
    const usage = {
      input_tokens: 0,
      cache_creation_input_tokens: written,
      cache_creation: cachesForAnHour ? { ephemeral_1h_input_tokens: written, ephemeral_5m_input_tokens: 0 } : null,
      output_tokens: maxTokens,
    };
    return toMicros(this.prices.cost(model, usage));
  }
}
