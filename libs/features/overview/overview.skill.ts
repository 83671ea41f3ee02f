import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { field, Settings } from '#config';
import { LivenessSkill, Trouble, Troubles } from '#features/liveness';
import { Spending } from '#models';
import { defineOperation, Hooks, paged, type Skill } from '#skill';
import { Checklist, SetupStep } from './checklist.js';
import { Tile, Tiles } from './tiles.js';

const Summary = z.object({
  notice: z.string().optional().describe('PORTAL_NOTICE'),
  waiting: z
    .record(z.string(), z.int())
    .describe('Counts by name, such as `approvals` (pending or failed) and `failedWork`'),
  month: z.object({ spentUsd: z.number(), capUsd: z.number() }),
  problems: z.array(z.object({ bot: z.string(), problem: z.string() })).describe('The bots that did not load'),
  troubles: z.array(Trouble).describe('As in /health'),
});
const Supervision = z.object({ bot: z.string(), supervised: z.boolean() });

/** The portal's front page. */
@Module({ imports: [LivenessSkill], providers: [Checklist, Tiles], exports: [Tiles] })
export class OverviewSkill implements Skill {
  readonly name = 'overview';
  readonly host = 'admin';
  readonly operations = [
    defineOperation({
      name: 'bots.list',
      description: "Each bot's state, and its posts, limits and spend today",
      input: z.object({}),
      output: paged(Tile),
      access: { role: 'owner' },
      admin: 'GET bots',
      run: async () => ({ items: await this.tiles.all(), next: null }),
    }),
    defineOperation({
      name: 'bots.supervise',
      description: "Make every one of a bot's posts in a group wait for approval, or stop that",
      input: Supervision,
      output: Supervision,
      access: { role: 'owner' },
      writes: true,
      admin: 'PUT bots/:bot/supervision',
      run: async ({ bot, supervised }, { db }) => {
        const { name, triggers } = this.bots.get(bot);
        await this.bots.setSupervised(db, name, supervised);
        return { bot, supervised: supervised || triggers.approve_every_post };
      },
    }),
    defineOperation({
      name: 'overview.summary',
      description: "What waits for the owner, and the month's spend",
      input: z.object({}),
      output: Summary,
      access: { role: 'owner' },
      admin: 'GET summary',
      run: () => this.summary(),
    }),
    defineOperation({
      name: 'overview.checklist',
      description: 'What is set up, and how to do the rest',
      input: z.object({}),
      output: z.object({ steps: z.array(SetupStep) }),
      access: { role: 'owner' },
      admin: 'GET checklist',
      run: async () => ({ steps: await this.checklist.steps() }),
    }),
  ];

  constructor(
    private readonly hooks: Hooks,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly tiles: Tiles,
    private readonly checklist: Checklist,
    private readonly troubles: Troubles,
    private readonly spending: Spending,
  ) {}

  private async summary(): Promise<z.infer<typeof Summary>> {
    const [waiting, month] = await Promise.all([this.hooks.waiting(), this.spending.month()]);
    return {
      notice: this.settings.section({ PORTAL_NOTICE: field.text.optional() }).PORTAL_NOTICE,
      waiting,
      month: { spentUsd: month.spentUsd, capUsd: month.capUsd },
      problems: [...this.bots.problems].map(([bot, problem]) => ({ bot, problem })),
      troubles: await this.troubles.current(),
    };
  }
}
