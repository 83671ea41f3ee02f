import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { readJson } from '#bounds';
import { type BotConfig, field, Settings } from '#config';
import { Outage, Refusal } from '#errors';
import { redactSecrets, rememberSecret } from '#secrets';
import { clip } from '#text';

const TIMEOUT_MS = 15_000;
const RATE_LIMIT_WAIT_MS = 60_000;

const SIGNERS = { zao: 'ZAO_OFFICIAL_SIGNER_UUID', wavewarz: 'WAVEWARZ_OFFICIAL_SIGNER_UUID' } as const;

export const FarcasterOptions = z.strictObject({
  /** Whose signer the bot casts with. */
  account: z.enum(['zao', 'wavewarz']).default('zao'),
  channel: z
    .string()
    .regex(/^[a-z0-9-]+$/, 'must be a channel id without its slash, such as music')
    .optional(),
  /** Without it, only /cast casts. */
  with_approval: z.boolean().default(true),
});

const Published = z.object({ cast: z.object({ hash: z.string() }) });
const Refused = z.object({ message: z.string() });

export interface NewCast {
  text: string;
  links: string[];
  /** Neynar publishes one cast per key, so a request whose outcome is unknown is simply sent again. */
  idem: string;
}

@Injectable()
export class Neynar {
  private readonly env;

  constructor(settings: Settings) {
    this.env = settings.section({
      NEYNAR_API_KEY: field.text.optional(),
      NEYNAR_API_URL: field.httpUrl.default('https://api.neynar.com'),
      [SIGNERS.zao]: field.text.optional(),
      [SIGNERS.wavewarz]: field.text.optional(),
    });
    for (const name of Object.values(SIGNERS)) rememberSecret(this.env[name]);
  }

  /** The settings that the bot still needs before it can cast. */
  missingFor(bot: BotConfig): string[] {
    const { account } = bot.options('farcaster', FarcasterOptions);
    return (['NEYNAR_API_KEY', SIGNERS[account]] as const).filter((name) => !this.env[name]);
  }

  /** Answers with the cast's hash. */
  async publish(bot: BotConfig, { text, links, idem }: NewCast, signal: AbortSignal): Promise<string> {
    const { account, channel } = bot.options('farcaster', FarcasterOptions);
    const cast = {
      signer_uuid: this.env[SIGNERS[account]],
      text,
      embeds: links.map((url) => ({ url })),
      channel_id: channel,
      idem,
    };
    const response = await fetch(`${this.env.NEYNAR_API_URL}/v2/farcaster/cast/`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-api-key': this.env.NEYNAR_API_KEY ?? '' },
      body: JSON.stringify(cast),
      // A redirect would carry the key to another host.
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    }).catch(() => undefined);
    if (!response) throw new Outage('Neynar did not answer.');

    const body: unknown = await readJson(response).catch(() => undefined);
    if (response.status === 429) throw new Outage('Neynar is limiting requests.', RATE_LIMIT_WAIT_MS);
    if (!response.ok && response.status < 500) {
      const reason = Refused.safeParse(body).data?.message ?? `status ${response.status}`;
      throw new Refusal(`Neynar refused it: ${clip(redactSecrets(reason), 300)}`);
    }
    const hash = Published.safeParse(body).data?.cast.hash;
    if (!hash) throw new Outage(`Neynar answered ${response.status} without a cast.`);
    return hash;
  }
}
