import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { readJson } from '#bounds';
import { type BotConfig, field, Preset, Settings } from '#config';
import { Outage, Refusal } from '#errors';
import { redactSecrets, rememberSecret } from '#secrets';
import { clip } from '#text';
import { FARCASTER_PRESET } from './preset.js';

const TIMEOUT_MS = 15_000;
const RATE_LIMIT_WAIT_MS = 60_000;

const optionsFor = ({ signers, defaultAccount }: typeof FARCASTER_PRESET.neutral) =>
  z.strictObject({
    /** Whose signer the bot casts with. */
    account: z.enum(Object.keys(signers)).default(defaultAccount),
    channel: z
      .string()
      .regex(/^[a-z0-9-]+$/, 'must be a channel id without its slash, such as music')
      .optional(),
    /** Whether approving an announcement also casts it. If not, only /cast casts. */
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
  /** What a bot's `options.farcaster` may hold. */
  readonly options;
  private readonly env;
  private readonly signers;

  constructor(settings: Settings, preset: Preset) {
    const accounts = preset.get(FARCASTER_PRESET);
    this.options = optionsFor(accounts);
    this.env = settings.section({
      NEYNAR_API_KEY: field.text.optional(),
      NEYNAR_API_URL: field.httpUrl.default('https://api.neynar.com'),
    });
    this.signers = Object.entries(accounts.signers).map(([account, setting]) => ({
      account,
      setting,
      uuid: settings.section({ [setting]: field.text.optional() })[setting],
    }));
    for (const { uuid } of this.signers) rememberSecret(uuid);
  }

  /** The settings that the bot still needs before it can cast. */
  missingFor(bot: BotConfig): string[] {
    const { setting, uuid } = this.signerOf(bot);
    return [...(this.env.NEYNAR_API_KEY ? [] : ['NEYNAR_API_KEY']), ...(uuid ? [] : [setting])];
  }

  /** Answers with the cast's hash. */
  async publish(bot: BotConfig, { text, links, idem }: NewCast, signal: AbortSignal): Promise<string> {
    const { channel } = bot.options('farcaster', this.options);
    const cast = {
      signer_uuid: this.signerOf(bot).uuid,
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

  private signerOf(bot: BotConfig) {
    const { account } = bot.options('farcaster', this.options);
    const signer = this.signers.find((each) => each.account === account);
    if (!signer) throw new Error(`The preset has no signer for its Farcaster account ${account}.`);
    return signer;
  }
}
