import type { Octokit } from 'octokit';
import { Outage, Refusal } from '#errors';
import { decodeText } from '#text';
import { ignoring } from './failures.js';
import { PullRequests } from './pull-requests.js';
import type { Address, Connection } from './connection.js';
import type { Author } from './settings.js';

export interface FolderEntry {
  /** From the repository's root. */
  path: string;
  name: string;
  type: 'file' | 'folder';
  /** Changes exactly when the content does. */
  sha: string;
}

interface Commit {
  /** By default the default branch. One that does not exist is started from the default branch. */
  branch?: string;
  message: string;
  /** Text by path. */
  files: Record<string, string>;
}

export class Repository {
  readonly name: string;
  readonly pulls: PullRequests;
  private connection?: Promise<Connection>;

  constructor(
    private readonly address: Address,
    private readonly open: () => Promise<Connection>,
    /** The author of our commits, if GITHUB_COMMIT_AUTHOR is set. */
    readonly author?: Author,
  ) {
    this.name = `${address.owner}/${address.repo}`;
    this.pulls = new PullRequests(address, () => this.octokit());
  }

  async describe(): Promise<{ isPrivate: boolean; defaultBranch: string; cloneUrl: string }> {
    const { rest } = await this.octokit();
    const found = await rest.repos.get(this.address).catch(ignoring(404));
    if (!found) throw new Refusal(`GitHub has no repository ${this.name} that our credentials can see.`, 'unavailable');
    const { private: isPrivate, default_branch: defaultBranch, clone_url: cloneUrl } = found.data;
    return { isPrivate, defaultBranch, cloneUrl };
  }

  /** A password for git over HTTPS. An App's lasts an hour, so ask just before using it. */
  async token(): Promise<string> {
    return (await this.connect()).token();
  }

  /** A text file of up to 1 MB, or undefined if there is none. */
  async readFile(path: string, ref?: string): Promise<string | undefined> {
    const { rest } = await this.octokit();
    const file = (await rest.repos.getContent({ ...this.address, path, ref }).catch(ignoring(404)))?.data;
    if (!file || Array.isArray(file) || file.type !== 'file') return undefined;
    if (file.encoding !== 'base64') throw new Refusal(`${path} is larger than 1 MB.`);
    return decodeText(Buffer.from(file.content, 'base64'));
  }

  /** Empty if there is no such folder. It reads the git tree, as the contents API stops at 1,000 entries. */
  async listFolder(
    folder: string,
    { ref, recursive }: { ref?: string; recursive?: boolean } = {},
  ): Promise<FolderEntry[]> {
    const { rest } = await this.octokit();
    const parents = folder.split('/').filter(Boolean);
    const root = ref ?? (await this.describe()).defaultBranch;
    const tree_sha = parents.length > 0 ? `${root}:${parents.join('/')}` : root;
    const listing = await rest.git
      .getTree({ ...this.address, tree_sha, ...(recursive && { recursive: '1' }) })
      .catch(ignoring(404, 409));
    if (listing?.data.truncated) throw new Refusal(`${folder} holds more files than GitHub will list.`);
    return (listing?.data.tree ?? []).map(({ path, type, sha }) => ({
      path: [...parents, path].join('/'),
      name: path.slice(path.lastIndexOf('/') + 1),
      type: type === 'blob' ? 'file' : 'folder',
      sha,
    }));
  }

  /** Makes one commit, or none if the branch already has these contents. So it is safe to repeat. */
  async commitFiles({ branch: wanted, message, files }: Commit): Promise<{ sha: string; changed: boolean }> {
    const { git } = (await this.octokit()).rest;
    const { defaultBranch } = await this.describe();
    const branch = wanted ?? defaultBranch;
    const head = await this.headOf(branch);
    const parent = head ?? (await this.headOf(defaultBranch));
    if (!parent) throw new Refusal(`${this.name} is empty. Give it a first commit, such as a README.`, 'unavailable');

    const before = (await git.getCommit({ ...this.address, commit_sha: parent })).data.tree.sha;
    const tree = Object.entries(files).map(
      ([path, content]) => ({ path, content, mode: '100644', type: 'blob' }) as const,
    );
    const after = (await git.createTree({ ...this.address, base_tree: before, tree })).data.sha;
    if (after === before) return { sha: parent, changed: false };

    const commit = { message, tree: after, parents: [parent], author: this.author };
    const { sha } = (await git.createCommit({ ...this.address, ...commit })).data;
    const move = head
      ? git.updateRef({ ...this.address, ref: `heads/${branch}`, sha })
      : git.createRef({ ...this.address, ref: `refs/heads/${branch}`, sha });
    await move.catch(async (error: unknown) => {
      throw (await this.headOf(branch)) === head ? error : new Outage(`${branch} moved during the commit.`);
    });
    return { sha, changed: true };
  }

  /** Undefined if there is no such branch. */
  async headOf(branch: string): Promise<string | undefined> {
    const { rest } = await this.octokit();
    const found = await rest.git.getRef({ ...this.address, ref: `heads/${branch}` }).catch(ignoring(404, 409));
    return found?.data.object.sha;
  }

  /** A branch that is already gone is no error. */
  async deleteBranch(branch: string): Promise<void> {
    const { rest } = await this.octokit();
    await rest.git.deleteRef({ ...this.address, ref: `heads/${branch}` }).catch(async (error: unknown) => {
      if (await this.headOf(branch)) throw error;
    });
  }

  private async octokit(): Promise<Octokit> {
    return (await this.connect()).octokit;
  }

  private connect(): Promise<Connection> {
    return (this.connection ??= this.open().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    }));
  }
}
