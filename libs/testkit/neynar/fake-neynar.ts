import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const CastRequest = z.strictObject({
  signer_uuid: z.string(),
  text: z.string().refine((text) => Buffer.byteLength(text) <= 1024, 'is over 1024 bytes'),
  embeds: z
    .array(z.strictObject({ url: z.url() }))
    .max(2)
    .optional(),
  channel_id: z.string().optional(),
  idem: z.string().optional(),
});

type Cast = z.infer<typeof CastRequest> & { hash: string };

/** Neynar's cast and user endpoints. Like the real one, it publishes once per idempotency key. */
export class FakeNeynar extends FakeServer {
  readonly apiKey = 'made-up-neynar-key-for-tests';
  readonly signers = { zao: '00000000-0000-4000-8000-00000000000a', wavewarz: '00000000-0000-4000-8000-00000000000b' };
  readonly casts: Cast[] = [];
  /** One for each coming request: a status to answer with, or `drop` to publish and then hang up. */
  readonly faults: (number | 'drop')[] = [];
  /** Each FID's verified wallets. */
  readonly wallets = new Map<number, string[]>();
  requestCount = 0;

  /** The settings that point a fleet here. */
  get env(): Record<string, string> {
    return {
      NEYNAR_API_URL: this.url,
      NEYNAR_API_KEY: this.apiKey,
      ZAO_OFFICIAL_SIGNER_UUID: this.signers.zao,
      WAVEWARZ_OFFICIAL_SIGNER_UUID: this.signers.wavewarz,
    };
  }

  private listUsers(url: URL, json: Exchange['json']): void {
    const fids = url.searchParams.get('fids') ?? '';
    if (!/^\d+(?:,\d+)*$/.test(fids)) return json(400, { code: 'InvalidField', message: 'fids must be integers' });
    const users = fids
      .split(',')
      .map(Number)
      .map((fid) => ({ fid, verified_addresses: { eth_addresses: this.wallets.get(fid) ?? [] } }));
    json(200, { users });
  }

  protected handle({ request, response, url, body, json }: Exchange): void {
    this.requestCount++;
    if (request.headers['x-api-key'] !== this.apiKey) return json(401, { message: 'Incorrect or missing API key' });
    if (request.method === 'GET' && url.pathname === '/v2/farcaster/user/bulk/') return this.listUsers(url, json);
    if (request.method !== 'POST' || url.pathname !== '/v2/farcaster/cast/') return json(404, { message: 'Not found' });
    const { data, error } = CastRequest.safeParse(JSON.parse(body.toString()));
    if (!data) return json(400, { code: 'InvalidField', message: z.prettifyError(error) });
    if (!Object.values(this.signers).includes(data.signer_uuid)) return json(404, { message: 'Signer not found' });

    const fault = this.faults.shift();
    if (typeof fault === 'number') return json(fault, { message: 'Scripted failure' });
    let cast = this.casts.find(({ idem }) => idem && idem === data.idem);
    if (!cast) this.casts.push((cast = { ...data, hash: `0x${randomBytes(20).toString('hex')}` }));
    if (fault === 'drop') return void response.destroy();
    json(200, { success: true, cast: { hash: cast.hash, author: { fid: 1 }, text: cast.text } });
  }
}
