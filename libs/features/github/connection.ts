import type { Octokit } from 'octokit';

export type Address = { owner: string; repo: string };

/** Signed-in access to one repository. */
export interface Connection {
  octokit: Octokit;
  token(): Promise<string>;
}
