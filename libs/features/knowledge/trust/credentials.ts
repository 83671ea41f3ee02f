import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { People } from '#bots';
import { type Author, Db } from '#db';
import { Refusal } from '#errors';
import { Posts } from '#posts';
import { type Caller, chatOf, defineOperation, type Operation } from '#skill';
import { Clock, MINUTE_MS } from '#time';
import { digestOf, lockGraph, nameOf } from '../entry.js';
import { KnowledgeSettings } from '../settings.js';
import { Authors } from './authors.js';

const LINK_MINUTES = 10;
const IN_PRIVATE = { personal: true, chat: 'dm' } as const;

const linkHashOf = (code: string) => digestOf(code.replace(/[\s-]/g, '').toUpperCase());

/** How a member proves who they are outside Telegram: a linked FID, or a token for their agent. */
@Injectable()
export class Credentials {
  constructor(
    private readonly settings: KnowledgeSettings,
    private readonly db: Db,
    private readonly people: People,
    private readonly posts: Posts,
    private readonly authors: Authors,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.link_code',
      description: 'Get a code that links your Farcaster account',
      input: z.object({}),
      access: IN_PRIVATE,
      writes: true,
      command: { name: 'bonfire link' },
      run: async (_, caller) => {
        const { id, fid } = await this.inGoodStanding(caller);
        if (fid) return `You are already linked to FID ${fid}.`;
        const code = randomBytes(6)
          .toString('hex')
          .toUpperCase()
          .replace(/(.{4})(?!$)/g, '$1-');
        const linkExpiresAt = this.clock.fromNow(LINK_MINUTES * MINUTE_MS);
        await caller.db.author.update({ where: { id }, data: { linkHash: linkHashOf(code), linkExpiresAt } });
        const form = this.settings.values.GATEWAY_URL ?? 'the contribution form';
        return `Open ${form} in Farcaster and enter ${code} under "Link Telegram". It works once, for ${LINK_MINUTES} minutes. Give it to nobody.`;
      },
    }),
    defineOperation({
      name: 'knowledge.link',
      description: 'Link your FID to the Telegram account that /bonfire link gave this code to',
      input: z.object({ code: z.string().max(40) }),
      output: z.object({ fid: z.int(), name: z.string() }),
      access: { personal: true },
      writes: true,
      public: 'POST link',
      run: ({ code }, caller) => this.link(code, caller),
    }),
    defineOperation({
      name: 'knowledge.token',
      description: 'Get a token for your agent, or revoke it',
      input: z.object({ action: z.enum(['new', 'revoke'], 'say revoke, or nothing').default('new') }),
      access: IN_PRIVATE,
      writes: true,
      command: {
        name: 'bonfire token',
        usage: '[revoke]',
        parse: (args) => ({ action: args.toLowerCase() || undefined }),
      },
      run: async ({ action }, caller) => {
        const { id } = await this.inGoodStanding(caller);
        const token = action === 'new' ? `zaf_${randomBytes(20).toString('hex')}` : undefined;
        await caller.db.author.update({ where: { id }, data: { tokenHash: token ? digestOf(token) : null } });
        if (!token) return 'Your token is revoked.';

        const { bot, chatId, topic } = chatOf(caller);
        const gateway = this.settings.values.GATEWAY_URL?.replace(/\/$/, '');
        const where = gateway
          ? `Search and contribute at ${gateway}/ in a browser. The MCP server is at ${gateway}/mcp, and the REST API is described at ${gateway}/docs.`
          : "Ask the owner for the gateway's address, as they have not set GATEWAY_URL. It has a page to search and contribute, an MCP server at /mcp, and a REST API described at /docs.";
        const text = `You or your agent can act as you with this bearer token. ${where} The token replaces any earlier one, and /bonfire token revoke ends it.`;
        // The token goes in a post of its own, because an operation's result is stored in its receipt.
        await this.posts.submit(caller.db, { bot: bot.name, chatId, topic, content: { text }, credential: token });
        return undefined;
      },
    }),
  ];

  async callerWithToken(token: string): Promise<Caller | undefined> {
    const author = await this.db.author.findUnique({ where: { tokenHash: digestOf(token) } });
    return author ? this.callerOf(author.fid, author) : undefined;
  }

  get stranger(): Caller {
    return { via: 'public', name: 'a visitor', roles: new Set(), db: this.db };
  }

  async callerWithFid(fid: number): Promise<Caller> {
    return this.callerOf(fid, await this.db.author.findUnique({ where: { fid } }));
  }

  /** The public API honours only the steward's role, whatever other roles the person has. */
  private async callerOf(fid: number | null, author: Author | null): Promise<Caller> {
    const userId = author?.userId ?? undefined;
    const isSteward =
      this.authors.isStewardFid(fid) || (userId && (await this.people.roles(undefined, userId)).has('steward'));
    return {
      via: 'public',
      fid: fid ?? undefined,
      userId,
      name: author ? nameOf(author) : `FID ${fid}`,
      roles: new Set(isSteward ? ['steward'] : []),
      db: this.db,
    };
  }

  private async inGoodStanding(caller: Caller): Promise<Author> {
    await lockGraph(caller.db);
    const author = await this.authors.of(caller);
    if (author.revokedAt) throw new Refusal('A steward has revoked your right to contribute.', 'forbidden');
    return author;
  }

  /** Merges the Farcaster author, with their entries and Respect, into the Telegram author. */
  private async link(code: string, caller: Caller): Promise<{ fid: number; name: string }> {
    const { db } = caller;
    const { id, userId, fid, handle, respect, respectAt } = await this.inGoodStanding(caller);
    if (!fid) throw new Refusal('Sign in with Farcaster to link it.', 'forbidden');
    if (userId) throw new Refusal('This FID is already linked to a Telegram account.', 'conflict');
    const member = await db.author.findFirst({
      where: { linkHash: linkHashOf(code), linkExpiresAt: { gt: this.clock.date() }, revokedAt: null },
    });
    if (!member?.userId)
      throw new Refusal('That code is wrong, used or expired. /bonfire link gives a new one.', 'forbidden');

    await db.entry.updateMany({ where: { authorId: id }, data: { authorId: member.id } });
    await db.author.delete({ where: { id } });
    await db.author.update({
      where: { id: member.id },
      data: { fid, handle, respect, respectAt, linkHash: null, linkExpiresAt: null },
    });
    await this.authors.grantStewards(db);
    await this.posts.tell(db, member.userId, { text: `Your Telegram account is now linked to FID ${fid}.` });
    return { fid, name: nameOf(member) };
  }
}
