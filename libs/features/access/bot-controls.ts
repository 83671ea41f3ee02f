import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { defineOperation, type Operation } from '#skill';
import type { Update } from '#turns';

const ByName = z.object({ bot: z.string() });
const Changed = z.object({ bot: z.string(), status: z.enum(['active', 'paused']), changed: z.boolean() });

/** Without a name, it is the bot that was asked. */
const parseName = (args: string, update: Update) => ({ bot: args.toLowerCase().replace(/\s+/g, '-') || update.bot });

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
      access: { role: 'owner' },
      writes: true,
      admin: `POST bots/:bot/${verb}`,
      command: { name: verb, usage: '[bot]', parse: parseName, control: true },
      run: async ({ bot }, { db }) => ({
        bot,
        status,
        changed: await this.bots.setStatus(db, this.bots.get(bot).name, status),
      }),
      render: ({ bot, changed }) => ({ text: `${bot} is ${changed ? 'now' : 'already'} ${status}.` }),
    });
  }
}
