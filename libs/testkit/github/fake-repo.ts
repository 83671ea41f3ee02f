import { BareRepo } from './bare-repo.js';

/** What the API answers instead of a result. */
export class GitHubError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface FakePull {
  number: number;
  title: string;
  body: string;
  branch: string;
  base: string;
  draft: boolean;
  labels: string[];
  state: 'open' | 'closed';
  /** Where the branch stood when the pull request was last open. */
  headSha: string;
  mergeSha?: string;
  /** The head whose mergeability has been worked out. Until then it is reported as null. */
  computedFor?: string;
}

export interface FakeCheck {
  name: string;
  result: 'success' | 'failure' | 'pending';
  /** A commit status, and not a check run. */
  isStatus?: boolean;
}

/** A repository on GitHub. Tests call its methods to act as a person on the website would. */
export class FakeRepo extends BareRepo {
  isPrivate = true;
  readonly pulls: FakePull[] = [];
  /** By commit. */
  readonly checks = new Map<string, FakeCheck[]>();
  /** The checks that leaving draft starts. As on GitHub, they appear only some time later. */
  onReady: { checks: FakeCheck[]; afterMs: number } = { checks: [], afterMs: 0 };
  /** The checks that `main` requires. The token is an administrator's, so GitHub would let it merge past them. */
  required: { byProtection: string[]; byRuleset: string[] } = { byProtection: [], byRuleset: [] };

  constructor(
    readonly name: string,
    folder: string,
  ) {
    super(folder);
  }

  openPull(fields: Pick<FakePull, 'branch' | 'title'> & Partial<FakePull>): FakePull {
    const { branch, base = 'main' } = fields;
    const headSha = this.headOf(branch);
    if (!headSha || !this.headOf(base)) throw new GitHubError(422, 'Validation Failed: head or base is invalid');
    if (!fields.title || fields.title.length > 256) throw new GitHubError(422, 'Validation Failed: title is invalid');
    if (this.pulls.some((pull) => pull.branch === branch && pull.state === 'open'))
      throw new GitHubError(422, `A pull request already exists for ${branch}.`);
    if (this.git(['rev-list', `${base}..${headSha}`]) === '')
      throw new GitHubError(422, `No commits between ${base} and ${branch}`);
    const number = this.pulls.length + 1;
    const pull: FakePull = { body: '', draft: false, labels: [], ...fields, number, base, headSha, state: 'open' };
    this.pulls.push(pull);
    return pull;
  }

  /** An open pull request follows its branch, and closes when the branch is deleted. */
  pull(number: number): FakePull {
    const pull = this.pulls[number - 1];
    if (!pull) throw new GitHubError(404, 'Not Found');
    if (pull.state === 'open') {
      const head = this.headOf(pull.branch);
      if (head) pull.headSha = head;
      else pull.state = 'closed';
    }
    return pull;
  }

  markReady(number: number): void {
    const pull = this.pull(number);
    const [{ headSha }, { checks, afterMs }] = [pull, this.onReady];
    const start = () => this.checks.set(headSha, [...(this.checks.get(headSha) ?? []), ...checks]);
    if (pull.draft) setTimeout(start, afterMs).unref();
    pull.draft = false;
  }

  /** Undefined when there is a conflict. */
  mergedTree({ base, headSha }: FakePull): string | undefined {
    return this.attempt('merge-tree', '--write-tree', base, headSha);
  }

  merge(number: number): string {
    const pull = this.pull(number);
    const tree = pull.state === 'open' && this.mergedTree(pull);
    if (!tree) throw new GitHubError(405, 'Pull Request is not mergeable');
    pull.mergeSha = this.advance(pull.base, tree, this.resolve(pull.base), `${pull.title} (#${number})`);
    pull.state = 'closed';
    return pull.mergeSha;
  }

  close(number: number): void {
    const pull = this.pull(number);
    if (pull.mergeSha) throw new GitHubError(422, 'Validation Failed: a merged pull request cannot be closed');
    pull.state = 'closed';
  }

  revert(number: number): FakePull {
    const { mergeSha, base, branch: source, title: original } = this.pull(number);
    if (!mergeSha) throw new GitHubError(422, 'Only a merged pull request can be reverted');
    const tree = this.editTree(base, ['apply', '--cached'], this.bytes(['diff', '--binary', mergeSha, `${mergeSha}^`]));
    const [branch, title] = [`revert-${number}-${source}`, `Revert "${original}"`];
    this.advance(branch, tree, this.resolve(base), title);
    return this.openPull({ branch, base, title });
  }
}
