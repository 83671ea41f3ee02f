import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { DailyQuota } from '#bots';
import { field, Settings } from '#config';
import { GitHub, repoName, type Repository } from '#github';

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

/** A command copied from a web page can hold no-break spaces, which a shell takes for letters. */
const shellCommand = field.text.transform((command) => command.replaceAll('\u00a0', ' '));

const CODING_SETTINGS = {
  DEVZ_REPO: repoName.optional(),
  DEVZ_RUNNER: z.enum(['agent-sdk', 'spawn-agent'], 'must be agent-sdk or spawn-agent').default('agent-sdk'),
  SPAWN_SERVER_URL: field.httpUrl.default('http://127.0.0.1:3004'),
  DEVZ_BUDGET_USD: field.dollars.pipe(z.number().max(1000, 'must be 1000 or less')).default(5),
  DEVZ_TIMEOUT_SECONDS: field.positiveCount.pipe(z.number().max(86_400, 'must be 86400 or less')).default(1200),
  DEVZ_SETUP_COMMAND: shellCommand.optional(),
  DEVZ_SETUP_HOSTS: hostList.prefault('registry.npmjs.org,registry.yarnpkg.com,pypi.org,files.pythonhosted.org'),
  DEVZ_TEST_COMMAND: shellCommand.optional(),
  DEVZ_DAILY_PER_USER: field.count.default(3),
  DEVZ_DAILY_PER_GROUP: field.count.default(10),
  DEVZ_DAILY_PER_FLEET: field.count.default(3),
  DEVZ_CONCURRENCY: field.positiveCount.default(2),
  DEVZ_POLL_SECONDS: field.positiveCount.default(15),
};

@Injectable()
export class CodingSettings {
  readonly values: z.output<z.ZodObject<typeof CODING_SETTINGS>>;

  constructor(
    settings: Settings,
    private readonly github: GitHub,
  ) {
    this.values = settings.section(CODING_SETTINGS);
  }

  get quota(): DailyQuota {
    const {
      DEVZ_DAILY_PER_USER: perUser,
      DEVZ_DAILY_PER_GROUP: perGroup,
      DEVZ_DAILY_PER_FLEET: perFleet,
    } = this.values;
    return { name: 'coding tasks', perUser, perGroup, perFleet };
  }

  /** A task keeps its repository when DEVZ_REPO changes. */
  repository(task?: { repo: string }): Repository {
    return this.github.repository('DEVZ_REPO', task?.repo ?? this.values.DEVZ_REPO);
  }
}
