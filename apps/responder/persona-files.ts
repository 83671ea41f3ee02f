import { unwatchFile, watchFile } from 'node:fs';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Bots, Personas } from '#bots';
import { Log } from '#config';

/** Polled, because editors replace a file when they save it, and it may not exist yet. */
const CHECK_MS = 1000;

/** Turns a saved `persona.md` into a new version without a restart. */
@Injectable()
export class PersonaFiles implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly bots: Bots,
    private readonly personas: Personas,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    for (const bot of this.bots.all) {
      watchFile(bot.personaPath, { interval: CHECK_MS, persistent: false }, () => {
        this.personas
          .syncFile(bot)
          .catch((error: unknown) => this.log.warn('persona not reloaded', { bot: bot.name, error }));
      });
    }
  }

  onModuleDestroy(): void {
    for (const bot of this.bots.all) unwatchFile(bot.personaPath);
  }
}
