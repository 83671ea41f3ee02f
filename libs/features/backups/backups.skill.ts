import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Module } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { defineJob, handleJob } from '#bus';
import { field, Settings } from '#config';
import { Db } from '#db';
import { describeError } from '#errors';
import { Posts } from '#posts';
import type { Skill } from '#skill';
import { clip } from '#text';
import { Clock } from '#time';
import { backUp, backupFolder } from './backup.js';
import { RestoreFinisher } from './restore-finisher.js';

const NIGHTLY = defineJob({ name: 'backups.nightly', host: 'consolidator', payload: z.object({}) });
const NIGHTLY_FILE = /^nightly-.*\.fleet-backup$/;
const HOUR = 4;
const WEEK = 7;

/** Keeps the last nights' backups. An external database is taken to have its own, unless BACKUPS_KEPT says otherwise. */
@Module({ providers: [RestoreFinisher] })
export class BackupsSkill implements Skill {
  readonly name = 'backups';
  readonly host = 'consolidator';
  readonly operations = [];
  readonly jobs = [handleJob(NIGHTLY, { next: (now) => this.nextNight(now), run: () => this.backUpNight() })];
  private readonly kept: number;

  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly posts: Posts,
    private readonly finisher: RestoreFinisher,
    private readonly clock: Clock,
  ) {
    const fallback = settings.values.DATABASE_URL ? 0 : WEEK;
    this.kept = settings.section({ BACKUPS_KEPT: field.count.default(fallback) }).BACKUPS_KEPT;
  }

  prepare(): Promise<void> {
    return this.finisher.finish();
  }

  private nextNight(now: Date): Date {
    const today = DateTime.fromJSDate(now, { zone: this.settings.zone }).startOf('hour').set({ hour: HOUR });
    return (today.toMillis() > now.getTime() ? today : today.plus({ days: 1 })).toJSDate();
  }

  private async backUpNight(): Promise<void> {
    if (this.kept === 0) return;
    const { home, zone } = this.settings;
    const folder = backupFolder(home);
    const day = this.clock.today(zone);
    const path = join(folder, `nightly-${day}.fleet-backup`);
    try {
      // Never overwrites a backup, or an empty database that replaced a lost one would overwrite its last good backup.
      if (!existsSync(path)) await backUp(this.db, home, path);
      const names = await readdir(folder);
      const outdated = names
        .filter((name) => NIGHTLY_FILE.test(name))
        .toSorted()
        .slice(0, -this.kept);
      // Today's partial file may belong to another run that is still writing it.
      const abandoned = names.filter((name) => /^nightly-.*\.partial$/.test(name) && !name.includes(day));
      await Promise.all([...outdated, ...abandoned].map((name) => rm(join(folder, name), { force: true })));
    } catch (error) {
      const text = `The nightly backup failed: ${clip(describeError(error), 300)}`;
      await this.posts.alert(this.db, `backup:${day}`, { text });
      throw error;
    }
  }
}
