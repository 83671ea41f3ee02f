import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const Call = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.number(),
  method: z.literal('eth_call'),
  params: z.tuple([z.strictObject({ to: z.string(), data: z.string() }), z.literal('latest')]),
});

/** Each contract's `balanceOf`, by its address. */
const CONTRACTS: Record<string, { token: 'og' | 'zor'; call: RegExp }> = {
  '0x34ce89baa7e4a4b00e17f7e4c0cb97105c216957': { token: 'og', call: /^0x70a082310{24}([\da-f]{40})$/ },
  '0x9885cceef7e8371bf8d6f2413723d25917e7445c': { token: 'zor', call: /^0x00fdd58e0{24}([\da-f]{40})0{64}$/ },
};

/** An Optimism node that knows the two Respect contracts. Like a real one, it reports errors with status 200. */
export class FakeOptimism extends FakeServer {
  /** By lower-case wallet, in the contracts' own units. */
  readonly balances = new Map<string, { og?: bigint; zor?: bigint }>();
  failing?: 'og' | 'zor';

  get env(): Record<string, string> {
    return { OPTIMISM_RPC_URL: this.url };
  }

  protected handle({ body, json }: Exchange): void {
    const request = Call.safeParse(JSON.parse(body.toString())).data;
    const answer = (part: object) => json(200, { jsonrpc: '2.0', id: request?.id ?? null, ...part });
    if (!request) return answer({ error: { code: -32_602, message: 'invalid params' } });
    const [{ to, data }] = request.params;
    const contract = CONTRACTS[to.toLowerCase()];
    if (!contract) return answer({ result: '0x' });
    const holder = contract.call.exec(data)?.[1];
    if (!holder || this.failing === contract.token)
      return answer({ error: { code: 3, message: 'execution reverted' } });
    const balance = this.balances.get(`0x${holder}`)?.[contract.token] ?? 0n;
    answer({ result: `0x${balance.toString(16).padStart(64, '0')}` });
  }
}
