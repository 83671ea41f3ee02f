import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { defineOperation, type Operation } from '#skill';
import { oneAddressedBot } from './addressed-bots.js';

const ByName = z.object({ bot: z.string() });
const Changed = z.object({ bot: z.string(), status: z.enum(['active', 'paused']), changed: z.boolean() });

/** Without a name, it is the bot that was asked. */
const parseName = (args: string) => ({ bot: args.toLowerCase().replace(/\s+/g, '-') });

@Injectable()
export class BotControls {
  constructor(private readonly bots: Bots) {}

  readonly operations: Operation[] = [
    this.control('pause', 'paused', 'Make a bot read-only: no model calls, and its own posts wait'),
    this.control('resume', 'active', 'Let a paused or tripped bot answer again'),
  ];

  private control(verb: string, status: 'active' | 'paused', description: string): Operation {
    return defineOperation({
      name: `bots.${verb}`,
      description,
      input: ByName,
      output: Changed,
      access: { role: 'deputy' },
      writes: true,
      admin: `POST bots/:bot/${verb}`,
      command: { name: verb, usage: '[bot]', parse: parseName, control: true },
      run: async (named, caller) => {
        const bot = this.bots.get(named.bot || (await oneAddressedBot(caller))).name;
        return { bot, status, changed: await this.bots.setStatus(caller.db, bot, status) };
      },
      render: ({ bot, changed }) => ({ text: `${bot} is ${changed ? 'now' : 'already'} ${status}.` }),
    });
  }
}
