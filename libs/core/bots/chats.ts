import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Channels, type ChatRef } from '#channel';
import type { BotConfig } from '#config';
import { batched, type Chat, ChatKind, Db, defineStatement, type Tx } from '#db';
import { isAllowedChat } from './bot-context.js';
import { findChatAt, teamChatIds } from './chat-lookups.js';

/** A chat and a forum topic in it. Topic 0 is the chat itself, or a forum's General. */
export interface Place {
  chatId: number;
  topic: number;
}

export function conversationLane(bot: string, { chatId, topic }: Place): string {
  return `${bot}/${chatId}/${topic}`;
}

const addressOf = ({ channel, externalId }: Pick<ChatRef, 'channel' | 'externalId'>) => `${channel}:${externalId}`;

const FIND_OR_ADD = defineStatement({
  input: z.array(
    z.object({
      address: z.string(),
      channel: z.string(),
      externalId: z.string(),
      kind: z.enum(ChatKind),
      title: z.string(),
      sandbox: z.boolean(),
    }),
  ),
  row: z.object({ id: z.int(), address: z.string() }),
  sql: `WITH seen AS (
       SELECT r.*, coalesce(
           (SELECT id FROM "Chat" WHERE address = r.address),
           (SELECT id FROM "Chat" WHERE "formerId" = r."externalId" AND channel = r.channel LIMIT 1)) AS id
       FROM jsonb_to_recordset($1::jsonb) AS r(address text, channel text, "externalId" text, kind "ChatKind", title text, sandbox boolean)),
     renamed AS (
       UPDATE "Chat" c SET title = seen.title FROM seen
       WHERE c.id = seen.id AND c.id = ANY (ARRAY(SELECT id FROM seen)) AND seen.title NOT IN ('', c.title)),
     added AS (
       INSERT INTO "Chat" (address, channel, "externalId", kind, title, sandbox)
       SELECT address, channel, "externalId", kind, title, sandbox FROM seen WHERE id IS NULL ORDER BY address
       ON CONFLICT (address) DO UPDATE SET title = excluded.title RETURNING id, address)
     SELECT id, address FROM seen WHERE id IS NOT NULL UNION ALL SELECT id, address FROM added`,
});

@Injectable()
export class Chats {
  constructor(
    private readonly db: Db,
    private readonly channels: Channels,
  ) {}

  /** The chat's internal id. A chat is added when it is first seen; its id from before a move still finds it. */
  readonly idOf = batched((chats: ChatRef[]) => this.idsOf(this.db, chats));

  private async idsOf(tx: Tx, chats: ChatRef[]): Promise<number[]> {
    const distinct = new Map(chats.map((chat) => [addressOf(chat), { ...chat, address: addressOf(chat) }]));
    const rows = await this.db.run(FIND_OR_ADD, [...distinct.values()], tx);
    const ids = new Map(rows.map(({ address, id }) => [address, id]));
    return chats.map((chat) => ids.get(addressOf(chat)) as number);
  }

  private async placeOf(tx: Tx, chat: ChatRef): Promise<Place> {
    const [chatId] = await this.idsOf(tx, [chat]);
    return { chatId: chatId as number, topic: 0 };
  }

  /** A person's private chat, which is the same for every bot. */
  dm(userId: string, tx: Tx = this.db): Promise<Place> {
    return this.placeOf(tx, this.channels.chatFor(userId));
  }

  /** The chats where the owner may read about other chats: the owner's DM and the team's groups. */
  async ownerChatIds(tx: Tx): Promise<number[]> {
    const ownerId = (await tx.fleet.findFirst())?.ownerId;
    const dm = ownerId ? await findChatAt(tx, addressOf(this.channels.chatFor(ownerId))) : null;
    return [...(dm ? [dm.id] : []), ...(await teamChatIds(tx))];
  }

  /** Where the bot's own posts go: the place marked with /announce, or else its one allowed group. */
  async homeOf(bot: BotConfig, tx: Tx = this.db): Promise<Place | undefined> {
    const state = await tx.botState.findUnique({ where: { name: bot.name } });
    const marked = state?.homeChatId ? await tx.chat.findUnique({ where: { id: state.homeChatId } }) : null;
    if (marked && isAllowedChat(bot, marked)) return { chatId: marked.id, topic: state?.homeTopic ?? 0 };
    const [externalId, another] = bot.env.ALLOWED_GROUPS;
    if (!externalId || another) return undefined;
    return this.placeOf(tx, { ...this.channels.chatFor(externalId), kind: 'group' });
  }

  /** The channel gave a chat a new id. Everything refers to the internal id, so only one row changes. */
  async move(chat: ChatRef, externalId: string): Promise<void> {
    const id = await this.idOf(chat);
    const formerId = chat.externalId;
    const address = addressOf({ ...chat, externalId });
    await this.db.transact(async (tx) => {
      // A message from the new id may have arrived first, and been given a row of its own.
      const [early] = await tx.chat.updateManyAndReturn({
        where: { address, id: { not: id } },
        data: { address: null },
      });
      const admission = early?.admitted ? { admitted: true, team: early.team } : {};
      await tx.chat.update({ where: { id }, data: { formerId, externalId, address, ...admission } });
    });
  }

  /** Lets the bots work in a group. Private records can be read in a team's group. */
  async admit(tx: Tx, id: number, { team }: { team: boolean }): Promise<void> {
    await tx.chat.update({ where: { id }, data: { admitted: true, team } });
  }

  revokeAdmission(tx: Tx, id: number): Promise<Chat> {
    return tx.chat.update({ where: { id }, data: { admitted: false, team: false } });
  }

  async markTeam(tx: Tx, id: number): Promise<void> {
    await tx.chat.update({ where: { id }, data: { team: true } });
  }

  /** Makes a team's group an open one. False if it was not a team's. */
  async unmarkTeam(tx: Tx, id: number): Promise<boolean> {
    return (await tx.chat.updateMany({ where: { id, team: true }, data: { team: false } })).count > 0;
  }

  /** Whether any group outside the playground has been admitted. */
  async hasAdmittedGroup(): Promise<boolean> {
    return (await this.db.chat.count({ where: { sandbox: false, admitted: true } })) > 0;
  }

  /** Sends the bot's own posts to this place from now on. */
  async setHome(tx: Tx, bot: string, { chatId, topic }: Place): Promise<void> {
    await tx.botState.update({ where: { name: bot }, data: { homeChatId: chatId, homeTopic: topic } });
  }
}
