import { z } from 'zod';
import { GitHubError, type FakeRepo } from './fake-repo.js';
import type { Routes } from './route.js';

const LARGEST_CONTENT = 1024 * 1024;

const NewTree = z.object({
  base_tree: z.string().optional(),
  tree: z
    .array(
      z.object({
        path: z.string().refine((path) => path.split('/').every((part) => !['', '.', '..', '.git'].includes(part))),
        mode: z.literal('100644'),
        type: z.literal('blob'),
        content: z.string(),
      }),
    )
    .min(1),
});

const NewCommit = z.object({
  message: z.string().min(1),
  tree: z.string(),
  parents: z.array(z.string()),
  author: z.object({ name: z.string().min(1), email: z.string().min(1) }).optional(),
});

function found(repo: FakeRepo, revision: string): string {
  const sha = repo.resolve(revision);
  if (sha) return sha;
  throw repo.branches.length > 0 ? new GitHubError(404, 'Not Found') : new GitHubError(409, 'Git Repository is empty.');
}

function entriesOf(repo: FakeRepo, tree: string, recursive = false) {
  const lines = repo.git(['ls-tree', '-z', ...(recursive ? ['-r', '-t'] : []), tree]).split('\0');
  return lines.filter(Boolean).map((line) => {
    const [mode, type, sha] = line.split(/[ \t]/);
    return { mode, type, sha, path: line.slice(line.indexOf('\t') + 1) };
  });
}

function setRef(repo: FakeRepo, ref: string, sha: string) {
  if (repo.attempt('update-ref', ref, sha) === undefined) throw new GitHubError(422, 'Reference name is not valid');
  return { ref, object: { type: 'commit', sha } };
}

/** Contents and the git database. */
export const GIT_ROUTES: Routes = {
  'GET /contents/*': ({ repo, param: path, url }) => {
    const sha = repo.resolve(`${url.searchParams.get('ref') ?? 'main'}:${path}`);
    if (!sha) throw new GitHubError(404, 'Not Found');
    if (repo.git(['cat-file', '-t', sha]) === 'tree') return entriesOf(repo, sha);
    const bytes = repo.bytes(['cat-file', 'blob', sha]);
    const file = { type: 'file', path, sha, size: bytes.length };
    if (bytes.length > LARGEST_CONTENT) return { ...file, encoding: 'none', content: '' };
    return { ...file, encoding: 'base64', content: bytes.toString('base64').replace(/.{60}/g, '$&\n') };
  },

  'GET /git/trees/*': ({ repo, param, url }) => {
    const sha = found(repo, param);
    if (repo.git(['cat-file', '-t', sha]) === 'blob') throw new GitHubError(422, 'Invalid object requested.');
    return { sha, truncated: false, tree: entriesOf(repo, sha, url.searchParams.has('recursive')) };
  },
  'POST /git/trees': ({ repo, body }) => {
    const { base_tree, tree } = NewTree.parse(body);
    return { sha: repo.writeTree(base_tree, Object.fromEntries(tree.map(({ path, content }) => [path, content]))) };
  },

  'GET /git/commits/*': ({ repo, param: sha }) => ({ sha, tree: { sha: found(repo, `${sha}^{tree}`) } }),
  'POST /git/commits': ({ repo, body }) => {
    const commit = NewCommit.parse(body);
    const parents = commit.parents.flatMap((parent) => ['-p', parent]);
    return { sha: repo.commitAs(commit.author, [commit.tree, ...parents], commit.message) };
  },

  'GET /git/ref/*': ({ repo, param }) => ({ object: { type: 'commit', sha: found(repo, `refs/${param}`) } }),
  'POST /git/refs': ({ repo, body }) => {
    const { ref, sha } = z.object({ ref: z.string().startsWith('refs/'), sha: z.string() }).parse(body);
    if (repo.resolve(ref)) throw new GitHubError(422, 'Reference already exists');
    return setRef(repo, ref, sha);
  },
  'PATCH /git/refs/*': ({ repo, param, body }) => {
    const { sha } = z.object({ sha: z.string() }).parse(body);
    if (repo.attempt('merge-base', '--is-ancestor', `refs/${param}`, sha) === undefined)
      throw new GitHubError(422, 'Update is not a fast forward');
    return setRef(repo, `refs/${param}`, sha);
  },
  'DELETE /git/refs/*': ({ repo, param }) => {
    if (!repo.resolve(`refs/${param}`)) throw new GitHubError(422, 'Reference does not exist');
    repo.git(['update-ref', '-d', `refs/${param}`]);
  },
};
