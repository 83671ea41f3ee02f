import type { Octokit } from 'octokit';
import { describeError, Outage, Refusal } from '#errors';
import { clip } from '#text';
import { MINUTE_MS } from '#time';
import { type Checks, readChecks, readRequiredChecks, type RequiredChecks } from './checks.js';
import type { Address } from './connection.js';
import { GitHubRefusal, RateLimited } from './failures.js';

type Pulls = Octokit['rest']['pulls'];
type Listed = Awaited<ReturnType<Pulls['list']>>['data'][number];
type Fetched = Awaited<ReturnType<Pulls['get']>>['data'];

const PAGE = { per_page: 100 };

export interface PullRequest {
  number: number;
  nodeId: string;
  url: string;
  title: string;
  author: string | undefined;
  labels: string[];
  state: 'open' | 'closed' | 'merged';
  closedAt: Date | undefined;
  isDraft: boolean;
  branch: string;
  base: string;
  /** The branch is in a fork, so its name says nothing about who made it. */
  isFromFork: boolean;
  headSha: string;
  /** Only `get` fills this in, and only after GitHub has computed it. */
  isMergeable: boolean | undefined;
}

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  previousPath: string | undefined;
  additions: number;
  deletions: number;
  /** Absent for a binary or very large file. */
  patch: string | undefined;
}

function read(pull: Listed | Fetched): PullRequest {
  const isMerged = Boolean(pull.merged_at) || ('merged' in pull && pull.merged);
  return {
    number: pull.number,
    nodeId: pull.node_id,
    url: pull.html_url,
    title: pull.title,
    author: pull.user?.login,
    labels: pull.labels?.map(({ name }) => name) ?? [],
    state: isMerged ? 'merged' : pull.state === 'open' ? 'open' : 'closed',
    closedAt: pull.closed_at ? new Date(pull.closed_at) : undefined,
    isDraft: pull.draft ?? false,
    branch: pull.head.ref,
    base: pull.base.ref,
    isFromFork: pull.head.repo?.full_name !== pull.base.repo?.full_name,
    headSha: pull.head.sha,
    isMergeable: ('mergeable' in pull ? pull.mergeable : undefined) ?? undefined,
  };
}

export class PullRequests {
  constructor(
    private readonly address: Address,
    private readonly octokit: () => Promise<Octokit>,
  ) {}

  /** Opens a pull request from the branch, or returns the one that it already has, so it is safe to repeat. */
  async open(request: {
    branch: string;
    title: string;
    body: string;
    draft?: boolean;
    base?: string;
  }): Promise<PullRequest> {
    const { branch, title, body, draft } = request;
    const existing = await this.find(branch);
    if (existing) return existing;

    const { rest } = await this.octokit();
    const base = request.base ?? (await rest.repos.get(this.address)).data.default_branch;
    const fields = { head: branch, base, title: clip(title, 250), body: clip(body, 60_000), draft };
    try {
      return read((await rest.pulls.create({ ...this.address, ...fields })).data);
    } catch (error) {
      if (!(error instanceof GitHubRefusal) || error.status !== 422) throw error;
      if (/already exists/i.test(error.message)) throw new Outage('GitHub does not list the pull request yet.');
      // Some plans have no drafts in private repositories.
      if (draft && /draft pull requests are not supported/i.test(error.message))
        return this.open({ ...request, draft: false });
      throw error;
    }
  }

  /** The branch's latest pull request, in any state. */
  async find(branch: string): Promise<PullRequest | undefined> {
    const { rest } = await this.octokit();
    const { data } = await rest.pulls.list({ ...this.address, head: `${this.address.owner}:${branch}`, state: 'all' });
    return data.map(read).find((pull) => pull.branch === branch);
  }

  async get(number: number): Promise<PullRequest> {
    const { rest } = await this.octokit();
    return read((await rest.pulls.get({ ...this.address, pull_number: number })).data);
  }

  /** Newest first. GitHub ignores the case of a label, and so does this. */
  async listOpen(label?: string): Promise<PullRequest[]> {
    const { rest, paginate } = await this.octokit();
    const pulls = (await paginate(rest.pulls.list, { ...this.address, state: 'open', ...PAGE })).map(read);
    return pulls.filter(({ labels }) => !label || labels.some((name) => name.toLowerCase() === label.toLowerCase()));
  }

  /** GitHub lists the first 3,000. */
  async files(number: number): Promise<ChangedFile[]> {
    const { rest, paginate } = await this.octokit();
    const files = await paginate(rest.pulls.listFiles, { ...this.address, pull_number: number, ...PAGE });
    return files.map(({ filename, previous_filename, additions, deletions, patch }) => ({
      path: filename,
      previousPath: previous_filename,
      additions,
      deletions,
      patch,
    }));
  }

  async checks(sha: string): Promise<Checks> {
    return readChecks(await this.octokit(), this.address, sha);
  }

  async requiredChecks(base: string): Promise<RequiredChecks> {
    return readRequiredChecks(await this.octokit(), this.address, base);
  }

  async markReady({ nodeId }: PullRequest): Promise<void> {
    await this.mutate('markPullRequestReadyForReview', 'pullRequest { isDraft }', nodeId);
  }

  /** GitHub refuses with 409 if the head is no longer `sha`, and with 405 if it cannot be merged. */
  async squashMerge(number: number, sha: string): Promise<void> {
    const { rest } = await this.octokit();
    await rest.pulls.merge({ ...this.address, pull_number: number, sha, merge_method: 'squash' });
  }

  async close(number: number): Promise<void> {
    const { rest } = await this.octokit();
    await rest.pulls.update({ ...this.address, pull_number: number, state: 'closed' });
  }

  /** Opens a pull request that reverts a merged one, or returns the revert that is already open. */
  async revert({ number, nodeId }: PullRequest): Promise<PullRequest> {
    const isRevert = ({ branch, isFromFork }: PullRequest) => !isFromFork && branch.startsWith(`revert-${number}-`);
    const existing = (await this.listOpen()).find(isRevert);
    if (existing) return existing;
    type Reverted = { revertPullRequest: { number: number } };
    const opened = await this.mutate<Reverted>('revertPullRequest', 'revertPullRequest { number }', nodeId);
    return this.get(opened.revertPullRequest.number);
  }

  /** Checks the body for errors, because GraphQL reports them with status 200. */
  private async mutate<Result>(name: string, selection: string, pullRequestId: string): Promise<Result> {
    const { graphql } = await this.octokit();
    const mutation = `mutation ($pullRequestId: ID!) { ${name}(input: { pullRequestId: $pullRequestId }) { ${selection} } }`;
    try {
      return (await graphql<Record<string, Result>>(mutation, { pullRequestId }))[name] as Result;
    } catch (error) {
      const [first] = (error as { errors?: { type?: string; message: string }[] }).errors ?? [];
      if (!first) throw error;
      if (first.type === 'RATE_LIMITED') throw new RateLimited(MINUTE_MS);
      throw new Refusal(`GitHub said: ${describeError(first.message)}`, 'conflict');
    }
  }
}
