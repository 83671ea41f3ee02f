import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, chatOf, defineOperation, type Operation, refusalFor, Skills, usageOf } from '#skill';

@Injectable()
export class Help {
  constructor(private readonly skills: Skills) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'access.help',
      description: 'List the commands that you can use here',
      input: z.object({}),
      access: { personal: true },
      command: { name: 'help' },
      run: (_, caller) => Promise.resolve(this.text(caller)),
    }),
  ];

  text(caller: Caller): string {
    const { bot, chat } = chatOf(caller);
    const lines = this.skills
      .operationsOf(bot)
      .filter(({ operation }) => operation.command && !operation.command.hidden && !refusalFor(operation, caller))
      .map(({ operation }) => `${usageOf(operation)} – ${operation.description}`);
    const mayChat =
      bot.triggers.chat === 'members'
        ? chat.kind === 'group' || caller.roles.has('user')
        : bot.triggers.chat === 'owner' && caller.roles.has('owner');
    const invitation =
      chat.kind === 'dm' ? ' Write to me, or use a command.' : ' Mention me or reply to me, or use a command.';
    return [`I'm ${bot.name}.${mayChat ? invitation : ''}`, '', ...lines].join('\n');
  }
}
