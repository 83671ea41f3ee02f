import { appendFileSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Log, Settings } from '#config';
import type { Erasure } from '#db';
import { backupFolder } from '#features/backups';

const LINE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}) (\S+)$/gm;

/** Lists erasures in a file beside the backups, so that a restore can repeat them even if the database was lost. */
@Injectable()
export class Journal {
  private readonly folder: string;
  private readonly path: string;

  constructor(
    settings: Settings,
    private readonly log: Log,
  ) {
    this.folder = backupFolder(settings.home);
    this.path = join(this.folder, 'erasures.txt');
  }

  add({ id, userId }: Erasure): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.path, `${id} ${userId}\n`, { mode: 0o600, flush: true });
    } catch (error) {
      this.log.error('an erasure could not be listed in the home folder', { error });
    }
  }

  async read(): Promise<Erasure[]> {
    const text = await readFile(this.path, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return '';
      throw error;
    });
    return [...text.matchAll(LINE)].map(([, id = '', userId = '']) => ({ id, userId }));
  }
}
