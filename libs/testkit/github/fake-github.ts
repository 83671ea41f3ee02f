import { generateKeyPairSync, type KeyPairKeyObjectResult, verify } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ZodError } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';
import type { Files } from './bare-repo.js';
import { CHECK_ROUTES } from './check-routes.js';
import { GitHubError, FakeRepo } from './fake-repo.js';
import { GIT_ROUTES } from './git-routes.js';
import { mutate, PULL_ROUTES } from './pull-routes.js';
import type { Routes } from './route.js';
import { serveGit } from './smart-http.js';

const INSTALLATION = { id: 77, token: 'made-up-installation-token-for-tests' };

const ROUTES: Routes = {
  'GET ': ({ repo, url }) => ({
    full_name: repo.name,
    private: repo.isPrivate,
    default_branch: 'main',
    clone_url: `${url.origin}/${repo.name}.git`,
  }),
  ...GIT_ROUTES,
  ...PULL_ROUTES,
  ...CHECK_ROUTES,
};

/** `lose_answer` does the work and then drops the connection. A function runs first, and the request then goes on. */
type Fault = { status: number; message?: string; headers?: Record<string, string> } | 'lose_answer' | (() => unknown);

/** A GitHub that refuses what the real one refuses, over real git repositories that can be cloned and pushed to. */
export class FakeGitHub extends FakeServer {
  readonly token = 'made-up-github-token-for-tests';
  /** Each as `METHOD /path`. */
  readonly requests: string[] = [];
  private readonly root = mkdtempSync(join(tmpdir(), 'github-test-'));
  private readonly repos = new Map<string, FakeRepo>();
  private readonly faults: { request: RegExp; fault: Fault }[] = [];
  private appKeys?: KeyPairKeyObjectResult;

  /** The settings that point a fleet here. */
  get env(): Record<string, string> {
    return { GITHUB_API_URL: this.url, GITHUB_TOKEN: this.token };
  }

  /** The same for a GitHub App, which is installed on every repository. */
  get appEnv(): Record<string, string> {
    this.appKeys ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
    const pem = this.appKeys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
    return { GITHUB_API_URL: this.url, GITHUB_APP_ID: '1234', GITHUB_APP_PRIVATE_KEY: pem };
  }

  /** A private repository whose `main` holds these files. With none it is empty. */
  createRepo(name: string, files: Files = { 'README.md': `# ${name}\n` }): FakeRepo {
    const repo = new FakeRepo(name, join(this.root, `${name}.git`));
    if (Object.keys(files).length > 0) repo.commit(files, { message: 'Start' });
    this.repos.set(name, repo);
    return repo;
  }

  /** Applies to the next request whose `METHOD /path` matches. */
  next(request: RegExp, fault: Fault): void {
    this.faults.push({ request, fault });
  }

  rateLimitNext(request: RegExp, seconds = 1): void {
    const message = 'You have exceeded a secondary rate limit.';
    this.next(request, { status: 403, message, headers: { 'retry-after': String(seconds) } });
  }

  /** Stops for good, and removes the repositories. */
  async close(): Promise<void> {
    await this.stop();
    rmSync(this.root, { recursive: true, force: true });
  }

  protected async handle(exchange: Exchange): Promise<void> {
    const { request, response, url, json } = exchange;
    const line = `${request.method} ${decodeURIComponent(url.pathname)}`;
    this.requests.push(line);
    const index = this.faults.findIndex((fault) => fault.request.test(line));
    const fault = index < 0 ? undefined : this.faults.splice(index, 1)[0]?.fault;
    if (typeof fault === 'object')
      return json(fault.status, { message: fault.message ?? 'Server Error' }, fault.headers);
    if (typeof fault === 'function') await fault();
    if (fault === 'lose_answer') response.socket?.destroy();

    try {
      const [scheme = '', credential = ''] = request.headers.authorization?.split(' ') ?? [];
      if (/\/installation$|^POST \/app\//.test(line)) return json(200, this.answerApp(line, credential));
      const token = /^basic$/i.test(scheme) ? atob(credential).split(':')[1] : credential;
      if (token !== this.token && token !== INSTALLATION.token) throw new GitHubError(401, 'Bad credentials');
      if (/^\w+ \/[^/]+\/[^/]+\.git\//.test(line)) return await serveGit(this.root, exchange);

      const result = this.answer(line, exchange);
      if (result === undefined) response.writeHead(204).end();
      else json(line.startsWith('POST /repos') ? 201 : 200, result);
    } catch (error) {
      if (error instanceof ZodError) return json(422, { message: `Invalid request. ${error.message}` });
      if (!(error instanceof GitHubError)) throw error;
      json(error.status, { message: error.message });
    }
  }

  private answerApp(line: string, jwt: string): object {
    const signed = Buffer.from(jwt.slice(0, jwt.lastIndexOf('.')));
    const signature = Buffer.from(jwt.split('.')[2] ?? '', 'base64url');
    if (!this.appKeys || !verify('sha256', signed, this.appKeys.publicKey, signature))
      throw new GitHubError(401, 'A JSON web token could not be decoded');
    if (line === `POST /app/installations/${INSTALLATION.id}/access_tokens`)
      return { token: INSTALLATION.token, expires_at: new Date(Date.now() + 3_600_000).toISOString() };
    if (!this.repos.has(line.split('/').slice(2, 4).join('/'))) throw new GitHubError(404, 'Not Found');
    return { id: INSTALLATION.id };
  }

  private answer(line: string, { url, body: bytes, response }: Exchange): unknown {
    const body: unknown = bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
    if (line === 'POST /graphql') return mutate(this.repos, body);

    const page = <Item>(items: Item[]) => {
      const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
      const number = Number(url.searchParams.get('page') ?? 1);
      const next = new URL(url);
      next.searchParams.set('page', String(number + 1));
      if (items.length > number * size) response.setHeader('link', `<${next.href}>; rel="next"`);
      return items.slice((number - 1) * size, number * size);
    };
    const [, method, name = '', path] = /^(\w+) \/repos\/([^/]+\/[^/]+)(.*)$/.exec(line) ?? [];
    const repo = this.repos.get(name);
    for (const [pattern, route] of Object.entries(ROUTES)) {
      const match = new RegExp(`^${pattern.replace('*', '(.*)')}$`).exec(`${method} ${path}`);
      if (repo && match) return route({ repo, param: match[1] ?? '', url, body, page });
    }
    throw new GitHubError(404, 'Not Found');
  }
}
