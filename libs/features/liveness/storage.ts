import { statfs } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { checkWorkIsWritable } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { describeError } from '#errors';

const MIB = 2 ** 20;
/** Postgres adds to its log 16 MiB at a time. */
const FULL_MIB = 32;
const FRESH_MS = 2000;

export interface StorageProblem {
  kind: 'disk_low' | 'disk_full' | 'database_not_writing';
  text: string;
  /** Postgres's error message, which only the owner may see. */
  cause?: string;
}

/** Whether there is room in the home folder, and whether Postgres, wherever it is, takes writes. */
@Injectable()
export class Storage {
  private readonly warningMib: number;
  private latest?: { at: number; problems: Promise<StorageProblem[]> };

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
  ) {
    this.warningMib = settings.section({ DISK_WARNING_MB: z.coerce.number().min(0).default(1024) }).DISK_WARNING_MB;
  }

  /** Anybody may ask `/health`, so callers share a recent answer. */
  problems(): Promise<StorageProblem[]> {
    if (!this.latest || performance.now() - this.latest.at > FRESH_MS) {
      const problems = Promise.all([this.checkDisk(), this.checkDatabase()]).then((found) => found.flat());
      this.latest = { at: performance.now(), problems };
    }
    return this.latest.problems;
  }

  private async checkDisk(): Promise<StorageProblem[]> {
    // A service in a container may have no home folder.
    const disk = await statfs(this.settings.home).catch(() => undefined);
    const freeMib = disk?.blocks ? Math.floor((disk.bavail * disk.bsize) / MIB) : Infinity;
    if (freeMib < FULL_MIB) return [{ kind: 'disk_full', text: "The disk of the fleet's home folder is full." }];
    if (freeMib >= this.warningMib) return [];
    return [{ kind: 'disk_low', text: `The disk of the fleet's home folder is nearly full: ${freeMib} MB are left.` }];
  }

  private async checkDatabase(): Promise<StorageProblem[]> {
    try {
      await checkWorkIsWritable(this.db);
      return [];
    } catch (error) {
      const text = 'Postgres cannot write, so no bot can answer. Its disk may be full.';
      return [{ kind: 'database_not_writing', text, cause: describeError(error) }];
    }
  }
}
