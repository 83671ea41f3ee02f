export { GitHubRefusal, ignoring } from './failures.js';
export { GitHub } from './github.js';
export type { ChangedFile, Checks, PullRequest } from './pull-requests.js';
export type { Repository } from './repository.js';
export { repoName } from './settings.js';
