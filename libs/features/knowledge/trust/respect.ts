import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Log } from '#config';
import { type Author, Db } from '#db';
import { Clock } from '#time';
import { jsonOf, postJson } from '../post-json.js';
import type { RespectToken } from '../preset.js';
import { KnowledgeSettings } from '../settings.js';
import { hasFreshRespect } from './authors.js';

const TIMEOUT_MS = 5000;
const ONE = 10n ** 18n;
const LARGEST_SCORE = 2 ** 31 - 1;

/** The ABI encoding of `balanceOf`, for a holder's address that is padded to 32 bytes. */
const BALANCE_OF = {
  erc20: (holder: string) => `0x70a08231${holder}`,
  erc1155: (holder: string) => `0x00fdd58e${holder}${'0'.repeat(64)}`,
};

const Wallets = z.object({ eth_addresses: z.array(z.string().regex(/^0x[0-9a-f]{40}$/i)) });
const Users = z.object({ users: z.array(z.object({ fid: z.number(), verified_addresses: Wallets })) });
const Balance = z.object({ result: z.string().regex(/^0x[0-9a-f]+$/i) });

/** An author's Respect, over the wallets that their Farcaster account has verified. */
@Injectable()
export class Respect {
  constructor(
    private readonly settings: KnowledgeSettings,
    private readonly db: Db,
    private readonly log: Log,
    private readonly clock: Clock,
  ) {}

  /** Reads the author's Respect again if trust depends on it and it is stale. If any read fails, it becomes unknown. */
  async refresh(author: Author): Promise<void> {
    const { BONFIRE_TRUST_RESPECT, NEYNAR_API_KEY } = this.settings.values;
    if (!BONFIRE_TRUST_RESPECT || !NEYNAR_API_KEY || !author.fid || hasFreshRespect(author, this.clock.now())) return;
    const respect = await this.read(author.fid, NEYNAR_API_KEY).catch((error: unknown) => {
      this.log.warn('Respect is unknown', { fid: author.fid, error });
      return null;
    });
    const respectAt = respect === null ? null : this.clock.date();
    await this.db.author.updateMany({ where: { fid: author.fid }, data: { respect, respectAt } });
  }

  private async read(fid: number, key: string): Promise<number> {
    const response = await fetch(`${this.settings.values.NEYNAR_API_URL}/v2/farcaster/user/bulk/?fids=${fid}`, {
      headers: { 'x-api-key': key },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const user = Users.parse(await jsonOf(response)).users.find((found) => found.fid === fid);
    const wallets = new Set(user?.verified_addresses.eth_addresses.map((address) => address.toLowerCase()));
    const balances = await Promise.all(
      [...wallets].flatMap((wallet) => this.settings.preset.respectTokens.map((token) => this.balance(token, wallet))),
    );
    return Math.min(Number(balances.reduce((sum, balance) => sum + balance, ONE / 2n) / ONE), LARGEST_SCORE);
  }

  /** With 18 decimals, whatever the token has. */
  private async balance({ address: to, standard, decimals }: RespectToken, wallet: string): Promise<bigint> {
    const data = BALANCE_OF[standard](wallet.slice(2).padStart(64, '0'));
    const request = { jsonrpc: '2.0', id: 1, method: 'eth_call', params: [{ to, data }, 'latest'] };
    const response = await postJson(this.settings.values.OPTIMISM_RPC_URL, request, { timeoutMs: TIMEOUT_MS });
    return (BigInt(Balance.parse(await jsonOf(response)).result) * ONE) / 10n ** BigInt(decimals);
  }
}
