import type { Client, ClientOptions } from '@modelcontextprotocol/client';
import type { User } from 'grammy/types';
import type { TestFleet } from '../fleet.js';

/** Asks a bot for a token, as a member does. */
export async function agentToken(fleet: TestFleet, member: User, bot = 'zao-stock'): Promise<string> {
  const { text } = await fleet.dm(bot, member).ask(member, '/bonfire token');
  const token = /^zaf_\w+/.exec(text)?.[0];
  if (!token) throw new Error(`No token came, but: ${text}`);
  return token;
}

/** The official MCP client, connected to the gateway. */
export async function connectMcp(fleet: TestFleet, token: string, options?: ClientOptions): Promise<Client> {
  const mcp = await import('@modelcontextprotocol/client');
  const client = new mcp.Client({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new mcp.StreamableHTTPClientTransport(new URL('/mcp', fleet.gatewayUrl), { requestInit }));
  return client;
}
