import { totalmem } from 'node:os';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { field, Preset, Settings } from '#config';
import { GitHub, repoName, type Repository } from '#features/github';
import type { DailyQuota } from '#models';
import { CODING_PRESET } from './preset.js';

const isHost = (host: string) => /^[\w.-]+(?::\d+)?$/.test(host) && URL.canParse(`https://${host}`);

const hostList = z
  .string()
  .transform((list) =>
    list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  )
  .pipe(z.array(z.string().refine(isHost, 'must be host names separated by commas, without https://')));

/** A command copied from a web page can hold no-break spaces, which a shell does not treat as spaces. */
const shellCommand = field.text.transform((command) => command.replaceAll('\u00a0', ' '));

/** Half of the machine's memory, or of the container's limit if that is lower. */
const halfOfMemoryMb = Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 21);

export interface SandboxLimits {
  memoryMb: number;
  /** Threads count too, as they do for the kernel. */
  processes: number;
  diskMb: number;
}

const CODING_SETTINGS = {
  DEVZ_REPO: repoName.optional(),
  DEVZ_RUNNER: z.enum(['agent-sdk', 'spawn-agent'], 'must be agent-sdk or spawn-agent').default('agent-sdk'),
  SPAWN_SERVER_URL: field.httpUrl.default('http://127.0.0.1:3004'),
  DEVZ_BUDGET_USD: field.dollars.pipe(z.number().max(1000, 'must be 1000 or less')).default(5),
  DEVZ_TIMEOUT_SECONDS: field.positiveCount.pipe(z.number().max(86_400, 'must be 86400 or less')).default(1200),
  DEVZ_SETUP_COMMAND: shellCommand.optional(),
  DEVZ_SETUP_HOSTS: hostList.prefault('registry.npmjs.org,registry.yarnpkg.com,pypi.org,files.pythonhosted.org'),
  DEVZ_TEST_COMMAND: shellCommand.optional(),
  DEVZ_MEMORY_MB: field.positiveCount.default(Math.max(halfOfMemoryMb, 2048)),
  DEVZ_PROCESSES: field.positiveCount.default(2048),
  DEVZ_DISK_MB: field.positiveCount.default(10_240),
  DEVZ_DAILY_PER_USER: field.count.default(3),
  DEVZ_DAILY_PER_GROUP: field.count.default(10),
  DEVZ_DAILY_PER_FLEET: field.count.default(3),
  DEVZ_CONCURRENCY: field.positiveCount.default(2),
  DEVZ_POLL_SECONDS: field.positiveCount.default(15),
  DEVZ_CHECKS_START_SECONDS: field.count.pipe(z.number().max(1800, 'must be 1800 or less')).default(20),
};

@Injectable()
export class CodingSettings {
  readonly values: z.output<z.ZodObject<typeof CODING_SETTINGS>>;
  readonly preset: typeof CODING_PRESET.neutral;

  constructor(
    settings: Settings,
    preset: Preset,
    private readonly github: GitHub,
  ) {
    this.values = settings.section(CODING_SETTINGS);
    this.preset = preset.get(CODING_PRESET);
  }

  get quota(): DailyQuota {
    const {
      DEVZ_DAILY_PER_USER: perUser,
      DEVZ_DAILY_PER_GROUP: perGroup,
      DEVZ_DAILY_PER_FLEET: perFleet,
    } = this.values;
    return { name: 'coding tasks', perUser, perGroup, perFleet };
  }

  get limits(): SandboxLimits {
    const { DEVZ_MEMORY_MB: memoryMb, DEVZ_PROCESSES: processes, DEVZ_DISK_MB: diskMb } = this.values;
    return { memoryMb, processes, diskMb };
  }

  /** A task keeps its repository when DEVZ_REPO changes. */
  repository(task?: { repo: string }): Repository {
    return this.github.repository('DEVZ_REPO', task?.repo ?? this.values.DEVZ_REPO);
  }
}
