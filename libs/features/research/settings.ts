import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { field, PACKAGE_ROOT, Preset, readTextFile, Settings } from '#config';
import { GitHub, repoName, type Repository } from '#features/github';
import type { DailyQuota } from '#models';
import { RESEARCH_PRESET } from './preset.js';

const TEMPLATE = join('bots', 'research', 'report-template.md');

const RESEARCH_SETTINGS = {
  RESEARCH_REPO: repoName.optional(),
  RESEARCH_BUDGET_USD: field.dollars.default(5),
  RESEARCH_LONG_BUDGET_USD: field.dollars.default(10),
  RESEARCH_DAILY_PER_USER: field.count.default(3),
  RESEARCH_DAILY_PER_GROUP: field.count.default(10),
  RESEARCH_DAILY_PER_FLEET: field.count.default(3),
};

@Injectable()
export class ResearchSettings {
  private readonly values: z.output<z.ZodObject<typeof RESEARCH_SETTINGS>>;

  constructor(
    private readonly settings: Settings,
    private readonly github: GitHub,
    private readonly preset: Preset,
    private readonly bots: Bots,
  ) {
    this.values = settings.section(RESEARCH_SETTINGS);
  }

  /** The preset's research bot, or else the bot that speaks for the fleet. */
  get botName(): string {
    return this.preset.get(RESEARCH_PRESET).bot ?? this.bots.messengers[0]?.name ?? this.bots.conciergeName;
  }

  get repo(): string | null {
    return this.values.RESEARCH_REPO ?? null;
  }

  get quota(): DailyQuota {
    return {
      name: 'research runs',
      perUser: this.values.RESEARCH_DAILY_PER_USER,
      perGroup: this.values.RESEARCH_DAILY_PER_GROUP,
      perFleet: this.values.RESEARCH_DAILY_PER_FLEET,
    };
  }

  /** Read for every run, so an edit needs no restart. If the file is empty, the built-in template is used. */
  get template(): string {
    const read = (folder: string) => readTextFile(join(folder, TEMPLATE))?.trim() ?? '';
    return read(this.settings.home) || read(PACKAGE_ROOT);
  }

  budgetSetting({ isLong }: { isLong: boolean }) {
    return isLong ? 'RESEARCH_LONG_BUDGET_USD' : 'RESEARCH_BUDGET_USD';
  }

  budgetUsd(run: { isLong: boolean }): number {
    return this.values[this.budgetSetting(run)];
  }

  /** Undefined when reports are attached instead. Refuses when the credentials are missing. */
  repository(name: string | null): Repository | undefined {
    return name === null ? undefined : this.github.repository('RESEARCH_REPO', name);
  }
}
