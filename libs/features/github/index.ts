export type { Checks, RequiredChecks } from './checks.js';
export { GitHubRefusal, ignoring } from './failures.js';
export { GitHub } from './github.js';
export type { ChangedFile, PullRequest } from './pull-requests.js';
export type { Repository } from './repository.js';
export { repoName } from './settings.js';
export { GitHubModule } from './github.module.js';
export type { Author } from './settings.js';
