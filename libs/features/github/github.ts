import { Injectable } from '@nestjs/common';
import type { Octokit } from 'octokit';
import type { z } from 'zod';
import { Settings } from '#config';
import { Refusal } from '#errors';
import { Clock } from '#time';
import type { Address, Connection } from './connection.js';
import { ignoring, RateLimited, readFailure } from './failures.js';
import { Repository } from './repository.js';
import { GITHUB_SETTINGS } from './settings.js';

const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 20_000;

/** The fleet's access to GitHub. Every call throws an Outage when it is worth repeating, and a Refusal when it is not. */
@Injectable()
export class GitHub {
  private readonly settings: z.output<z.ZodObject<typeof GITHUB_SETTINGS>>;
  private readonly repositories = new Map<string, Repository>();
  private limitedUntil = 0;

  constructor(
    settings: Settings,
    private readonly clock: Clock,
  ) {
    this.settings = settings.section(GITHUB_SETTINGS);
  }

  /** The repository that `setting` names. It makes no request. If settings are missing, the refusal names them. */
  repository(setting: string, name: string | undefined): Repository {
    const missing = [name ? undefined : setting, this.missingCredential].filter(Boolean);
    if (!name || missing.length > 0)
      throw new Refusal(`I can't do that yet: the owner needs to set ${missing.join(' and ')}.`, 'unavailable');

    const [owner = '', repo = ''] = name.split('/');
    const repository =
      this.repositories.get(name) ??
      new Repository({ owner, repo }, () => this.connect({ owner, repo }), this.settings.GITHUB_COMMIT_AUTHOR);
    this.repositories.set(name, repository);
    return repository;
  }

  private get missingCredential(): string | undefined {
    const { GITHUB_TOKEN: token, GITHUB_APP_ID: appId, GITHUB_APP_PRIVATE_KEY: privateKey } = this.settings;
    if (token || (appId && privateKey)) return undefined;
    if (appId) return 'GITHUB_APP_PRIVATE_KEY';
    return privateKey ? 'GITHUB_APP_ID' : 'GITHUB_TOKEN (or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY)';
  }

  private async connect(address: Address): Promise<Connection> {
    const { App, Octokit } = await import('octokit');
    const { GITHUB_TOKEN: token = '', GITHUB_APP_ID: appId, GITHUB_APP_PRIVATE_KEY: privateKey } = this.settings;
    // Retries are left to the job, because octokit would repeat a write that may have arrived.
    const Client = Octokit.plugin((octokit) => this.guard(octokit as Octokit)).defaults({
      baseUrl: this.settings.GITHUB_API_URL,
      userAgent: 'zao-fleet',
      retry: { enabled: false },
      throttle: { enabled: false },
    });
    if (!appId || !privateKey) return { octokit: new Client({ auth: token }), token: () => Promise.resolve(token) };

    const app = new App({ appId, privateKey, Octokit: Client });
    const installation = await app.octokit
      .request('GET /repos/{owner}/{repo}/installation', address)
      .catch(ignoring(404));
    if (!installation)
      throw new Refusal(`The GitHub App is not installed on ${address.owner}/${address.repo}.`, 'unavailable');
    const octokit = await app.getInstallationOctokit(installation.data.id);
    const scope = { type: 'installation', repositoryNames: [address.repo] };
    return { octokit, token: async () => ((await octokit.auth(scope)) as { token: string }).token };
  }

  private guard(octokit: Octokit): void {
    octokit.hook.wrap('request', async (request, options) => {
      // GitHub bans a client that keeps calling while it is limited.
      if (this.clock.now() < this.limitedUntil) throw new RateLimited(this.limitedUntil - this.clock.now());
      options.headers['x-github-api-version'] = API_VERSION;
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      try {
        return await request(options);
      } catch (cause) {
        const error = readFailure(cause);
        if (error instanceof RateLimited) this.limitedUntil = this.clock.now() + error.retryAfterMs;
        throw error;
      }
    });
  }
}
