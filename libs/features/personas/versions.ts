import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Personas } from '#bots';
import { type Persona, PersonaSource, type Tx } from '#db';
import { Refusal } from '#errors';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { PersonaText, VersionNumber } from './texts.js';

const Version = z.object({ version: z.int(), text: z.string(), source: z.enum(PersonaSource), createdAt: z.date() });

/** A persona's history. No version is ever changed: a rollback saves an old text as a new version. */
@Injectable()
export class PersonaVersions {
  constructor(
    private readonly bots: Bots,
    private readonly personas: Personas,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'personas.versions',
      description: "List a persona's versions; the first is live",
      input: PageQuery.extend({ bot: z.string(), cursor: VersionNumber.optional() }),
      output: paged(Version),
      access: { role: 'owner' },
      admin: 'GET bots/:bot/personas',
      run: async ({ bot, cursor, limit }, { db }) => {
        const versions = await this.personas.history(this.bots.get(bot).name, { before: cursor, limit: limit + 1 }, db);
        return pageOf(versions, limit, ({ version }) => String(version));
      },
    }),
    defineOperation({
      name: 'personas.save',
      description: 'Make a text the live persona; with `basedOn`, only if that version is still live',
      input: z.object({ bot: z.string(), text: PersonaText, basedOn: VersionNumber.optional() }),
      output: Version,
      access: { role: 'owner' },
      writes: true,
      admin: 'POST bots/:bot/personas',
      run: ({ bot, text, basedOn }, { db }) => this.publish(db, bot, text, basedOn),
    }),
    defineOperation({
      name: 'personas.restore',
      description: "Make an earlier version's text live again",
      input: z.object({ bot: z.string(), version: VersionNumber }),
      output: Version,
      access: { role: 'owner' },
      writes: true,
      admin: 'POST bots/:bot/personas/:version/restore',
      run: async ({ bot, version }, { db }) => this.publish(db, bot, (await this.get(db, bot, version)).text),
    }),
  ];

  async get(db: Tx, bot: string, version: number): Promise<Persona> {
    const persona = await this.personas.find(bot, version, db);
    if (!persona) throw new Refusal(`${this.bots.get(bot).name} has no version ${version}.`, 'not_found');
    return persona;
  }

  private async publish(tx: Tx, bot: string, text: string, basedOn?: number): Promise<Persona> {
    const live = await this.personas.current(this.bots.get(bot).name, tx);
    if (live.text === text) return live;
    // `save` takes the lock, so a concurrent edit shows only in the version that it returns. Throwing rolls the save
    // back.
    const saved = await this.personas.save(tx, bot, text, 'portal');
    if (basedOn !== undefined && saved.version !== basedOn + 1)
      throw new Refusal(
        `Version ${saved.version - 1} was saved while you were editing. Compare it with yours first.`,
        'conflict',
      );
    return saved;
  }
}
