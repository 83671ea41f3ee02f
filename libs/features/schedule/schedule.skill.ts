import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Chats } from '#bots';
import { defineJob, every, handleJob } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { chatOf, defineOperation, type Operation, type Skill } from '#skill';
import { Clock, DAY_MS } from '#time';
import { Schedule, showWaiting } from './schedule.js';

const TICK_MS = 5000;
const SHOWN = 15;
const SHOWN_IN_BRIEF = 10;

const chore = (name: string) => defineJob({ name: `schedule.${name}`, host: 'responder', payload: z.object({}) });

@Module({ providers: [Schedule], exports: [Schedule] })
export class ScheduleSkill implements Skill {
  readonly name = 'schedule';
  readonly host = 'responder';
  readonly jobs = [
    handleJob(chore('send'), { next: every(TICK_MS), run: () => this.schedule.sendDue() }),
    handleJob(chore('prune'), { next: every(DAY_MS), run: () => this.schedule.prune() }),
  ];

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly chats: Chats,
    private readonly schedule: Schedule,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'schedule.list',
      description: "Show this bot's next scheduled posts",
      input: z.object({}),
      access: { role: 'editor', chat: 'team' },
      command: { name: 'scheduled' },
      run: async (_, caller) => {
        const { bot } = chatOf(caller);
        const posts = await this.schedule.waiting(caller.db, { bot: bot.name, limit: SHOWN });
        if (posts.length === 0) return 'No post is scheduled.';
        const lines = posts.map((post) => showWaiting(post, this.settings.zone));
        if (!(await this.chats.homeOf(bot, caller.db)))
          lines.push('', 'I have no group to post in yet. The owner can send /announce in one.');
        return lines.join('\n');
      },
    }),
  ];

  async brief(): Promise<string[]> {
    const before = this.clock.fromNow(DAY_MS);
    const posts = await this.schedule.waiting(this.db, { before, limit: SHOWN_IN_BRIEF });
    return posts.map((post) => `${post.bot} posts on ${showWaiting(post, this.settings.zone)}`);
  }
}
