import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Chats, isAllowedChat } from '#bots';
import { clearHistory } from '#conversations';
import { Refusal } from '#errors';
import { type Caller, chatOf, defineOperation, type Operation, Withdrawals } from '#skill';
import { oneAddressedBot } from './addressed-bots.js';

function parseAllow(args: string) {
  if (!/^(?:team)?$/i.test(args)) throw new Refusal('Send /allow alone, or /allow team for a private team group.');
  return { team: args !== '' };
}

@Injectable()
export class Groups {
  constructor(
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly withdrawals: Withdrawals,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'access.allow',
      description: 'Admit this group; "team" marks it as a private team group',
      input: z.object({ team: z.boolean() }),
      access: { role: 'owner', chat: 'group', anywhere: true },
      writes: true,
      command: { name: 'allow', usage: '[team]', parse: parseAllow, control: true },
      run: async ({ team }, caller) => {
        if (!team) await this.endTeamAccess(caller);
        await this.chats.admit(caller.db, chatOf(caller).chatId, { team });
        const privacy = team
          ? 'as a team group, so private records can be read here'
          : 'as an open group, so private records stay out of it';
        return `This group is admitted ${privacy}. Every member can now talk to the fleet's bots that are in it.`;
      },
    }),
    defineOperation({
      name: 'access.disallow',
      description: 'Stop working in this group',
      input: z.object({}),
      access: { role: 'owner', chat: 'group', anywhere: true },
      writes: true,
      command: { name: 'disallow', control: true },
      run: async (_, caller) => {
        const { bot, chatId } = chatOf(caller);
        await this.endTeamAccess(caller);
        const chat = await this.chats.revokeAdmission(caller.db, chatId);
        const listed = ` ${bot.name} still works here, because its ALLOWED_GROUPS lists this group.`;
        return `This group is no longer admitted.${isAllowedChat(bot, chat) ? listed : ''}`;
      },
    }),
    defineOperation({
      name: 'access.announce',
      description: "Make this chat and topic the place for this bot's own posts",
      input: z.object({}),
      access: { role: 'owner', chat: 'group' },
      writes: true,
      command: { name: 'announce', control: true },
      run: async (_, caller) => {
        const { bot, chat, chatId, topic } = chatOf(caller);
        const name = await oneAddressedBot(caller);
        if (chat.sandbox && this.bots.isConnected(bot))
          throw new Refusal(`That would take ${name}'s own posts off Telegram. Send it in a group there.`);
        await this.chats.setHome(caller.db, name, { chatId, topic });
        return `${name}'s own posts will go here.`;
      },
    }),
  ];

  /**
   * When a team's group becomes open, withdraws the replies being written for it and clears the bots' history there,
   * because both may hold private records.
   */
  private async endTeamAccess(caller: Caller): Promise<void> {
    const { chatId, update } = chatOf(caller);
    if (!(await this.chats.unmarkTeam(caller.db, chatId))) return;
    await this.withdrawals.withdraw(
      caller.db,
      (reply) => reply.chatId === chatId && reply.isBegun && reply.turnId !== update.turnId,
    );
    await clearHistory(caller.db, chatId);
  }
}
