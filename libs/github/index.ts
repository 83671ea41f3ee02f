export { GitHubRefusal, ignoring } from './failures.js';
export { GitHub } from './github.js';
export type { ChangedFile, Checks, PullRequest } from './pull-requests.js';
export type { FolderEntry, Repository } from './repository.js';
export { GITHUB_SETTINGS, repoName } from './settings.js';
