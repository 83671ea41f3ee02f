import { execFile } from 'node:child_process';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Refusal } from '#errors';
import type { Author, Repository } from '#features/github';
import { findSecretInFile, redactSecrets } from '#secrets';
import { authoredBy, git, signedIn } from './git.js';

const CI_FILE =
  /^(?:\.github(?:\/(?:workflows|actions)(?:\/|$)|$)|\.circleci(?:\/|$)|\.gitlab-ci\.yml$|\.travis\.yml$|Jenkinsfile$|azure-pipelines\.yml$)/i;
/** The owner must see all that they approve, so a longer workflow diff is refused rather than cut. */
const LONGEST_WORKFLOW_DIFF = 30_000;

export interface Change {
  baseSha: string;
  headSha: string;
  files: string[];
  bundle: Uint8Array<ArrayBuffer>;
  /** The part of it that changes CI. */
  workflows?: { files: string[]; diff: string };
}

function refuseSecrets(diff: string): void {
  for (const section of diff.split('\ndiff --git ')) {
    const [header = '', ...lines] = section.split('\n');
    const added = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1));
    // Git quotes a path that is not plain ASCII.
    const path = header.replace(/^.*? "?b\/|"$/g, '');
    const secret = findSecretInFile(path, added);
    if (secret) throw new Refusal(`The change holds a secret (${secret}) in “${path}”, so it was not pushed.`);
  }
}

/**
 * Makes a diff safe to post, since the guardrail blocks anything that looks like a secret. Added lines have already
 * been scanned, so their checksums can be shortened. They are redacted separately from the other lines, so that a
 * redaction which starts elsewhere cannot hide new code from the owner.
 */
function showable(diff: string): string {
  return diff
    .split(/^(\+.*)/m)
    .map((part) =>
      redactSecrets(part.startsWith('+') ? part.replace(/\b((?:0x)?[0-9a-f]{12})[0-9a-f]{52}\b/gi, '$1…') : part),
    )
    .join('');
}

/**
 * A run's files. The sandbox gets `workspace`, a copy of the repository that it may change freely. Our own git commands
 * use a folder that the sandbox never sees, so they run no hook and read no setting that the agent wrote.
 */
export class Checkout {
  readonly workspace: string;
  readonly home: string;
  readonly tmp: string;
  private readonly gitFolder: string;

  private constructor(
    private readonly root: string,
    private readonly repository: Repository,
    private readonly author: Author,
    private readonly signal: AbortSignal,
  ) {
    this.workspace = join(root, 'workspace');
    this.home = join(root, 'home');
    this.tmp = join(root, 'tmp');
    this.gitFolder = join(root, 'git');
  }

  static async create(
    fleetHome: string,
    runId: string,
    repository: Repository,
    defaultAuthor: Author,
    signal: AbortSignal,
  ): Promise<Checkout> {
    await Checkout.discard(fleetHome, runId);
    const checkout = new Checkout(
      join(fleetHome, 'checkouts', runId),
      repository,
      repository.author ?? defaultAuthor,
      signal,
    );
    for (const folder of [checkout.workspace, checkout.home, checkout.tmp])
      await mkdir(folder, { recursive: true, mode: 0o700 });
    await checkout.git('init', '-q', '--template=', '-b', 'work');
    return checkout;
  }

  /** Removes a run's files, including those that a crash left. */
  static async discard(fleetHome: string, runId: string): Promise<void> {
    const root = join(fleetHome, 'checkouts', runId);
    // Some tools, such as Go's, leave folders that cannot be written to.
    const remove = () => rm(root, { recursive: true, force: true });
    await remove().catch(() => promisify(execFile)('chmod', ['-R', 'u+rwX', root]).then(remove));
  }

  /** Fills the workspace from a branch, or the default one, and returns its commit. */
  async start(branch: string | undefined): Promise<string> {
    await this.fetch(branch ? `refs/heads/${branch}` : 'HEAD');
    await this.git('reset', '-q', '--hard', 'FETCH_HEAD');
    const copy = join(this.workspace, '.git');
    await cp(this.gitFolder, copy, { recursive: true });
    await writeFile(join(copy, 'config'), '[core]\nrepositoryformatversion = 0\n');
    return this.git('rev-parse', 'HEAD');
  }

  /** Keeps the setup command's changes, such as installed packages or a rewritten lock file, out of the commit. */
  async ignoreChangesSoFar(): Promise<void> {
    await this.git('reset', '-q', '--hard');
    const paths = await this.paths('ls-files', '--others', '--directory', '--exclude-standard');
    await mkdir(join(this.gitFolder, 'info'));
    await writeFile(
      join(this.gitFolder, 'info/exclude'),
      paths.map((path) => `/${path.replace(/[\\*?[ ]/g, String.raw`\$&`)}\n`),
    );
  }

  /** Commits the workspace as it stands. Undefined if nothing changed; a Refusal if it must not be pushed. */
  async commit(message: string): Promise<Change | undefined> {
    const baseSha = await this.git('rev-parse', 'HEAD');
    await this.git('add', '--all');
    const files = await this.paths('diff', '--cached', '--name-only', '--no-renames');
    if (files.length === 0) return undefined;
    // Diff every file as text, so that one which looks binary is still scanned for secrets.
    const diff = async (...options: string[]) =>
      (await this.git('diff', '--cached', '--text', ...options)).replaceAll('\0', '');
    refuseSecrets(await diff('--unified=0'));
    const ciFiles = files.filter((path) => CI_FILE.test(path));
    const workflows = ciFiles.length > 0 ? { files: ciFiles, diff: showable(await diff('--', ...ciFiles)) } : undefined;
    if (workflows && workflows.diff.length > LONGEST_WORKFLOW_DIFF)
      throw new Refusal('Its change to CI workflows is too long to approve in a chat, so it was not pushed.');

    await this.git('commit', '-q', '-m', message);
    const bundle = new Uint8Array(await this.run(['bundle', 'create', '-q', '-', `${baseSha}..HEAD`]));
    return { baseSha, headSha: await this.git('rev-parse', 'HEAD'), files, bundle, workflows };
  }

  /** Pushing the same commit again changes nothing, and a branch that has moved is never overwritten. */
  async push({ baseSha, headSha, bundle }: Omit<Change, 'files'>, branch: string): Promise<void> {
    const path = join(this.root, 'change.bundle');
    await writeFile(path, bundle);
    await this.fetch(baseSha);
    await this.git('bundle', 'unbundle', path);
    await this.remote('push', `${headSha}:refs/heads/${branch}`);
  }

  private fetch(ref: string): Promise<void> {
    return this.remote('fetch', ref, '--depth=1', '--no-tags', '--no-auto-gc', '--no-recurse-submodules');
  }

  private async remote(command: string, ref: string, ...options: string[]): Promise<void> {
    const [{ cloneUrl }, token] = await Promise.all([this.repository.describe(), this.repository.token()]);
    await this.run([command, '-q', ...options, '--', cloneUrl, ref], signedIn(token));
  }

  private async paths(...args: string[]): Promise<string[]> {
    return String(await this.run([...args, '-z']))
      .split('\0')
      .filter(Boolean);
  }

  private async git(...args: string[]): Promise<string> {
    return String(await this.run(args)).trim();
  }

  private run(args: string[], env?: Record<string, string>): Promise<Buffer> {
    const folders = { GIT_DIR: this.gitFolder, GIT_WORK_TREE: this.workspace };
    return git(args, {
      cwd: this.workspace,
      signal: this.signal,
      env: { ...folders, ...authoredBy(this.author), ...env },
    });
  }
}
