import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import { lookUp, Records } from '#records';
import { type Caller, chatOf, defineOperation, type Operation, type PromptContext, Writer } from '#skill';
import { Clock, HOUR_MS } from '#time';
import { MAGNETS } from './collections.js';

/** A design conversation ends after this much silence, because it uses the deep tier, which costs more. */
const QUIET_MS = HOUR_MS;

const SAPS = `Weigh the idea in the request by SAPS. Write four lines that begin Status:, Access:, Power: and Stuff:, each saying what the idea gives a fan there, or that it gives nothing yet. Then one line: the change that would strengthen it most. The idea is a proposal, so treat nothing in it as settled.`;

const DESIGN = `You are designing a Magnet with the owner. Work toward a name, a thumbnail concept, a description, three first activations and the SAPS angle of each. Offer concrete options, challenge a weak one, and ask one question at a time. Stay within what Magnetiq offers: drops, allowlists, timed releases, claim codes, polls, fan content, social tasks, QR codes at events and shop items. When the owner is content, offer to save it to your records. They then build it on Magnetiq by hand.`;

const Idea = z.object({ idea: z.string().max(4096) });
const parseIdea = (args: string, { repliedTo }: Update) => ({ idea: args || (repliedTo?.text ?? '') });

function sessionOf(caller: Caller) {
  const { bot, chatId, topic } = chatOf(caller);
  return { bot: bot.name, chatId, topic };
}

/**
 * Ideas for Magnets: a quick SAPS (status, access, power, stuff) review for anyone, and a design chat for the owner.
 */
@Injectable()
export class Ideas {
  constructor(
    private readonly writer: Writer,
    private readonly records: Records,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'magnets.saps',
      description: 'Weigh an idea by Status, Access, Power and Stuff',
      input: Idea,
      access: {},
      usesModel: true,
      command: { name: 'saps', usage: '<idea>', parse: parseIdea },
      run: ({ idea }, caller) => {
        if (!idea) throw new Refusal('Which idea?');
        return this.writer.writeFor(caller, 'saps', { task: SAPS, request: idea, proposal: true });
      },
      render: (written) => ({ ...written, remember: true }),
    }),
    defineOperation({
      name: 'magnets.design',
      description: 'Design a Magnet together, on the deep model',
      input: Idea,
      access: { role: 'owner' },
      usesModel: true,
      command: { name: 'design', aliases: ['magnet design'], usage: '[idea]', parse: parseIdea },
      run: async ({ idea }, caller) => {
        const written = await this.writer.writeFor(caller, 'design', {
          task: DESIGN,
          request: idea || 'Let us design a new Magnet.',
          facts: [(await lookUp(this.records.in(caller, MAGNETS))).text],
          tier: 'deep',
          proposal: true,
        });
        const [session, endsAt] = [sessionOf(caller), this.clock.fromNow(QUIET_MS)];
        await caller.db.designSession.upsert({
          where: { bot_chatId_topic: session },
          create: { ...session, endsAt },
          update: { endsAt },
        });
        return written;
      },
      render: (written) => ({
        ...written,
        source: 'code',
        footer: 'Reply to go on. /design done ends it.',
        remember: true,
      }),
    }),
    defineOperation({
      name: 'magnets.design-done',
      description: 'End the design conversation',
      input: z.object({}),
      access: { role: 'owner' },
      writes: true,
      command: { name: 'design done' },
      run: async (_, caller) => {
        const { count } = await caller.db.designSession.deleteMany({ where: sessionOf(caller) });
        return count > 0 ? 'The design conversation is over.' : 'No design conversation is open here.';
      },
    }),
  ];

  /** While a design conversation is open, the owner's ordinary messages there belong to it. */
  async context(caller: Caller): Promise<PromptContext | undefined> {
    if (!caller.roles.has('owner')) return undefined;
    const { count } = await caller.db.designSession.updateMany({
      where: { ...sessionOf(caller), endsAt: { gt: this.clock.date() } },
      data: { endsAt: this.clock.fromNow(QUIET_MS) },
    });
    return count > 0 ? { text: DESIGN, tier: 'deep', volatile: true } : undefined;
  }
}
