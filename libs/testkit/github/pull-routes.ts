import { z } from 'zod';
import { GitHubError, type FakePull, type FakeRepo } from './fake-repo.js';
import type { Routes } from './route.js';

const NewPull = z.object({
  head: z.string(),
  base: z.string(),
  title: z.string(),
  body: z.string().max(65_536).default(''),
  draft: z.boolean().default(false),
});

function show(repo: FakeRepo, pull: FakePull) {
  const { number, title, body, state, draft } = pull;
  return {
    number,
    title,
    body,
    state,
    draft,
    node_id: `PR_${repo.name}#${number}`,
    html_url: `https://github.example/${repo.name}/pull/${number}`,
    user: { login: 'octocat' },
    labels: pull.labels.map((name) => ({ name })),
    closed_at: state === 'open' ? null : new Date().toISOString(),
    merged_at: pull.mergeSha ? new Date().toISOString() : null,
    head: { ref: pull.branch, sha: pull.headSha, repo: { full_name: repo.name } },
    base: { ref: pull.base, repo: { full_name: repo.name } },
  };
}

function filesOf(repo: FakeRepo, { base, headSha, mergeSha }: FakePull) {
  const diff = ['diff', '-M', `${mergeSha ? `${mergeSha}^` : base}...${headSha}`];
  const patches = repo.git(diff).split(/^diff --git .*\n/m);
  const counts = repo.git([...diff, '--numstat', '-z']).matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g);
  return [...counts].map(([, added, deleted, previous_filename, filename], index) => ({
    filename,
    previous_filename,
    additions: Number(added) || 0,
    deletions: Number(deleted) || 0,
    patch: /^@@[\s\S]*/m.exec(patches[index + 1] ?? '')?.[0],
  }));
}

export const PULL_ROUTES: Routes = {
  'GET /pulls': ({ repo, url, page }) => {
    const state = url.searchParams.get('state') ?? 'open';
    // GitHub ignores a `head` that names no owner.
    const branch = url.searchParams.get('head')?.split(':')[1];
    const pulls = repo.pulls
      .filter((pull) => !branch || pull.branch === branch)
      .map(({ number }) => repo.pull(number))
      .filter((pull) => state === 'all' || pull.state === state);
    return page(pulls.toReversed()).map((pull) => show(repo, pull));
  },
  'POST /pulls': ({ repo, body }) => {
    const { head, ...fields } = NewPull.parse(body);
    return show(repo, repo.openPull({ ...fields, branch: head }));
  },
  'GET /pulls/*/files': ({ repo, param, page }) => page(filesOf(repo, repo.pull(Number(param))).slice(0, 3000)),
  'PUT /pulls/*/merge': ({ repo, param, body }) => {
    const { sha } = z.object({ sha: z.string().optional(), merge_method: z.literal('squash') }).parse(body);
    const pull = repo.pull(Number(param));
    if (pull.draft) throw new GitHubError(405, 'Pull Request is still a draft');
    if (sha && sha !== pull.headSha)
      throw new GitHubError(409, 'Head branch was modified. Review and try the merge again.');
    return { merged: true, sha: repo.merge(pull.number) };
  },
  'GET /pulls/*': ({ repo, param }) => {
    const pull = repo.pull(Number(param));
    const isKnown = pull.state === 'open' && pull.computedFor === pull.headSha;
    pull.computedFor = pull.headSha;
    const mergeable = isKnown ? repo.mergedTree(pull) !== undefined : null;
    return { ...show(repo, pull), merged: pull.mergeSha !== undefined, mergeable };
  },
  'PATCH /pulls/*': ({ repo, param, body }) => {
    z.object({ state: z.literal('closed') }).parse(body);
    repo.close(Number(param));
    return show(repo, repo.pull(Number(param)));
  },
};

/** The two things that only GraphQL can do. */
export function mutate(repos: Map<string, FakeRepo>, body: unknown): object {
  const { query, variables } = z
    .object({ query: z.string(), variables: z.object({ pullRequestId: z.string() }) })
    .parse(body);
  const [, name = '', number] = /^PR_(.+)#(\d+)$/.exec(variables.pullRequestId) ?? [];
  try {
    const repo = repos.get(name);
    if (!repo) throw new Error(`Could not resolve to a node with the global id of '${variables.pullRequestId}'`);
    if (query.includes('revertPullRequest('))
      return { data: { revertPullRequest: { revertPullRequest: { number: repo.revert(Number(number)).number } } } };
    if (!query.includes('markPullRequestReadyForReview(')) throw new Error("Field doesn't exist on type 'Mutation'");
    repo.markReady(Number(number));
    return { data: { markPullRequestReadyForReview: { pullRequest: { isDraft: false } } } };
  } catch (error) {
    return { data: null, errors: [{ type: 'UNPROCESSABLE', message: (error as Error).message }] };
  }
}
