import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import { defineOperation, type Operation, paged, type Skill } from '#skill';
import { PersonaText, SampleText, VersionNumber } from './texts.js';
import { Attempt, PersonaTrials } from './trials.js';
import { PersonaVersions } from './versions.js';

/** Kept low, because a trial makes four model calls for each sample message. */
const SAMPLE_LIMIT = 10;

const OWNER = { role: 'owner' } as const;
const OfBot = z.object({ bot: z.string() });
const Sample = z.object({ id: z.int(), text: z.string() });

/** The persona editor: versions, sample messages and "Try it". */
@Module({ providers: [PersonaTrials, PersonaVersions] })
export class PersonasSkill implements Skill {
  readonly name = 'personas';
  readonly host = 'admin';
  readonly operations: Operation[];

  constructor(
    private readonly bots: Bots,
    versions: PersonaVersions,
    trials: PersonaTrials,
  ) {
    this.operations = [
      ...versions.operations,
      defineOperation({
        name: 'personas.samples',
        description: "List a bot's sample messages",
        input: OfBot,
        output: paged(Sample),
        access: OWNER,
        admin: 'GET bots/:bot/samples',
        run: async ({ bot }, { db }) => ({ items: await this.samplesOf(db, bot), next: null }),
      }),
      defineOperation({
        name: 'personas.addSample',
        description: 'Save a sample message',
        input: OfBot.extend({ text: SampleText }),
        output: Sample,
        access: OWNER,
        writes: true,
        admin: 'POST bots/:bot/samples',
        run: async (sample, { db }) => {
          const saved = await db.personaSample.upsert({ where: { bot_text: sample }, create: sample, update: {} });
          if ((await this.samplesOf(db, sample.bot)).length > SAMPLE_LIMIT)
            throw new Refusal(`A bot has ${SAMPLE_LIMIT} samples at most. Remove one first.`, 'conflict');
          return saved;
        },
      }),
      defineOperation({
        name: 'personas.removeSample',
        description: 'Remove a sample message',
        input: OfBot.extend({ id: z.coerce.number().pipe(z.int32()) }),
        output: z.object({ removed: z.boolean() }),
        access: OWNER,
        writes: true,
        admin: 'DELETE bots/:bot/samples/:id',
        run: async (where, { db }) => ({ removed: (await db.personaSample.deleteMany({ where })).count > 0 }),
      }),
      defineOperation({
        name: 'personas.try',
        description: 'Put every sample to a saved version and to a new text, and score the replies',
        input: OfBot.extend({ text: PersonaText, against: VersionNumber }),
        output: z.object({ results: z.array(z.object({ sample: z.string(), old: Attempt, new: Attempt })) }),
        access: OWNER,
        admin: 'POST bots/:bot/trials',
        run: async ({ bot, text, against }, { db }) => {
          const samples = await this.samplesOf(db, bot);
          if (samples.length === 0) throw new Refusal('Save a sample message first.');
          const saved = await versions.get(db, bot, against);
          const compare = async ({ text: sample }: { text: string }) => {
            const attempt = (persona: string) => trials.attempt(bots.get(bot), persona, sample);
            const [before, after] = await Promise.all([attempt(saved.text), attempt(text)]);
            return { sample, old: before, new: after };
          };
          return { results: await Promise.all(samples.map(compare)) };
        },
      }),
    ];
  }

  private samplesOf(db: Tx, bot: string) {
    return db.personaSample.findMany({ where: { bot: this.bots.get(bot).name }, orderBy: { id: 'asc' } });
  }
}
