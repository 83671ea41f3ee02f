import { execFileSync, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';

export const GIT_ENV = {
  PATH: process.env['PATH'],
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Octocat',
  GIT_AUTHOR_EMAIL: 'octocat@example.com',
  GIT_COMMITTER_NAME: 'Octocat',
  GIT_COMMITTER_EMAIL: 'octocat@example.com',
};

/** Text by path. Null deletes the file. */
export type Files = Record<string, string | null>;

/** A real git repository with no working tree, as GitHub keeps one. */
export class BareRepo {
  constructor(readonly folder: string) {
    execFileSync('git', ['init', '-q', '--bare', '--template=', '-b', 'main', folder], { env: GIT_ENV });
  }

  bytes(args: string[], input?: string | Buffer): Buffer {
    return execFileSync('git', args, { ...this.options, input, stdio: 'pipe', maxBuffer: Infinity });
  }

  git(args: string[], input?: string | Buffer): string {
    return this.bytes(args, input).toString().trim();
  }

  /** Runs `commit-tree`. With no author, it is the token's owner. */
  commitAs(author: { name: string; email: string } | undefined, args: string[], message: string): string {
    const env = {
      ...this.options.env,
      ...(author && { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email }),
    };
    return execFileSync('git', ['commit-tree', ...args], { ...this.options, env, input: message })
      .toString()
      .trim();
  }

  /** The output, or undefined if git fails. */
  attempt(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync('git', args, this.options);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  resolve(revision: string): string | undefined {
    return this.attempt('rev-parse', '--verify', '-q', '--end-of-options', revision);
  }

  /** Read from its file, as a list of pull requests would otherwise start git once for each. */
  headOf(branch: string): string | undefined {
    const path = join(this.folder, 'refs/heads', branch);
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  }

  get branches(): string[] {
    return this.git(['for-each-ref', '--format=%(refname:short)', 'refs/heads']).split('\n').filter(Boolean);
  }

  read(path: string, ref = 'main'): string | undefined {
    return this.resolve(`${ref}:${path}`) && this.bytes(['cat-file', 'blob', `${ref}:${path}`]).toString();
  }

  /** Commit subjects, newest first. */
  log(ref = 'main'): string[] {
    return this.git(['log', '--format=%s', ref]).split('\n');
  }

  /** Commits as a person would, starting the branch from `main` if it is new. */
  commit(files: Files, { branch = 'main', message = 'Change files' } = {}): string {
    const parent = this.headOf(branch) ?? this.headOf('main');
    return this.advance(branch, this.writeTree(parent, files), parent, message);
  }

  advance(branch: string, tree: string, parent: string | undefined, message: string): string {
    const sha = this.git(['commit-tree', tree, ...(parent ? ['-p', parent] : [])], message);
    this.git(['update-ref', `refs/heads/${branch}`, sha]);
    return sha;
  }

  writeTree(base: string | undefined, files: Files): string {
    const entries = Object.entries(files).map(([path, content]) =>
      content === null ? `0 ${'0'.repeat(40)}\t${path}\0` : `100644 ${this.writeBlob(content)}\t${path}\0`,
    );
    return this.editTree(base, ['update-index', '-z', '--index-info'], entries.join(''));
  }

  /** The tree that `base` becomes when a command changes its index. */
  editTree(base: string | undefined, command: string[], input: string | Buffer): string {
    rmSync(join(this.folder, 'index'), { force: true });
    if (base) this.git(['read-tree', base]);
    this.git(command, input);
    return this.git(['write-tree']);
  }

  private writeBlob(content: string): string {
    const object = Buffer.from(`blob ${Buffer.byteLength(content)}\0${content}`);
    const sha = hash('sha1', object);
    const folder = join(this.folder, 'objects', sha.slice(0, 2));
    mkdirSync(folder, { recursive: true });
    if (!existsSync(join(folder, sha.slice(2)))) writeFileSync(join(folder, sha.slice(2)), deflateSync(object));
    return sha;
  }

  private get options() {
    return { cwd: this.folder, env: GIT_ENV };
  }
}
