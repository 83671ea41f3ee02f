import { Injectable } from '@nestjs/common';
import type { BotConfig } from '#config';
import { Db, type Persona, type PersonaSource, type Tx } from '#db';

/** Every version of every persona. The newest is the live one. */
@Injectable()
export class Personas {
  /** Versions never change, so every replica can keep the one it last used. */
  private readonly cache = new Map<string, Persona>();

  constructor(private readonly db: Db) {}

  async text(bot: string, version: number): Promise<string> {
    let persona = this.cache.get(bot);
    if (persona?.version !== version) {
      persona = await this.db.persona.findUniqueOrThrow({ where: { bot_version: { bot, version } } });
      this.cache.set(bot, persona);
    }
    return persona.text;
  }

  current(bot: string, tx: Tx = this.db): Promise<Persona> {
    return tx.persona.findFirstOrThrow({ where: { bot }, orderBy: { version: 'desc' } });
  }

  save(tx: Tx, bot: string, text: string, source: PersonaSource): Promise<Persona> {
    return this.db.transact(async (open) => {
      await this.lock(open, bot);
      const { _max } = await open.persona.aggregate({ where: { bot }, _max: { version: true } });
      return open.persona.create({ data: { bot, version: (_max.version ?? 0) + 1, text, source } });
    }, tx);
  }

  /** A file becomes a version only when it has changed, so an untouched one never overrides a portal edit. */
  async syncFile(bot: BotConfig): Promise<void> {
    const text = bot.readPersona();
    const isKnown = async (tx: Tx) =>
      (await tx.persona.findFirst({ where: { bot: bot.name, source: 'file' }, orderBy: { version: 'desc' } }))?.text ===
      text;
    if (await isKnown(this.db)) return;
    await this.db.transact(async (tx) => {
      await this.lock(tx, bot.name);
      if (!(await isKnown(tx))) await this.save(tx, bot.name, text, 'file');
    });
  }

  private async lock(tx: Tx, bot: string): Promise<void> {
    await tx.$executeRaw`SELECT FROM "BotState" WHERE name = ${bot} FOR UPDATE`;
  }

  find(bot: string, version: number, tx: Tx = this.db): Promise<Persona | null> {
    return tx.persona.findUnique({ where: { bot_version: { bot, version } } });
  }

  /** Newest first. */
  history(bot: string, { before, limit }: { before?: number; limit: number }, tx: Tx = this.db): Promise<Persona[]> {
    return tx.persona.findMany({ where: { bot, version: { lt: before } }, orderBy: { version: 'desc' }, take: limit });
  }
}
