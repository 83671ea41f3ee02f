import { Module } from '@nestjs/common';
import { z } from 'zod';
import type { JobHandler } from '#bus';
import { FarcasterSkill } from '#features/farcaster';
import { OverviewSkill } from '#features/overview';
import { defineOperation, type Operation, type Skill } from '#skill';
import { AllRecords } from './all-records.js';
import { Brief, ConciergeOptions } from './brief.js';
import { Drafts } from './drafts.js';
import { FleetState } from './fleet-state.js';

const QUESTION = { input: z.object({}), access: { role: 'owner', chat: 'dm' } } as const;

/** Lets the owner inspect and run the whole fleet from a DM. */
@Module({ imports: [FarcasterSkill, OverviewSkill], providers: [AllRecords, Brief, Drafts, FleetState] })
export class ConciergeSkill implements Skill {
  readonly name = 'concierge';
  readonly host = 'responder';
  readonly options = ConciergeOptions;
  readonly operations: Operation[];
  readonly jobs: JobHandler[];

  constructor(state: FleetState, brief: Brief, records: AllRecords, drafts: Drafts) {
    this.jobs = [brief.job];
    this.operations = [
      defineOperation({
        name: 'concierge.fleet',
        description: 'Show the state of every bot, and what needs you',
        ...QUESTION,
        tool: true,
        command: { name: 'fleet', aliases: ['status'], control: true },
        run: () => state.overview(),
      }),
      defineOperation({
        name: 'concierge.spend',
        description: "Show this month's and today's model spend, by bot and purpose",
        ...QUESTION,
        tool: true,
        run: () => state.spend(),
      }),
      defineOperation({
        name: 'concierge.waiting',
        description: 'Show what awaits approval',
        ...QUESTION,
        tool: true,
        run: async () => ({
          counts: (await state.report()).waiting ?? 'Nothing awaits approval.',
          drafts: await state.drafts(),
        }),
        render: ({ counts, drafts }) => [counts, ...drafts].join('\n'),
      }),
      defineOperation({
        name: 'concierge.brief',
        description: "Show today's brief now",
        ...QUESTION,
        command: { name: 'brief' },
        run: async () => (await brief.text()) ?? 'Nothing needs you, and no post is due within a day.',
      }),
      ...records.operations,
      ...drafts.operations,
    ];
  }
}
