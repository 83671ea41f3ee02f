import { PresetSection } from '#config';

export const CODING_PRESET = new PresetSection({
  /** Named in pull requests, and the author of commits unless GITHUB_COMMIT_AUTHOR is set. */
  agent: { name: 'the coding agent', email: 'agent@fleet.invalid' },
  /** Starts each post about a task. */
  tag: '[CODE]',
  /** Names the agent's branches: `ws/<branchWord>-…`. */
  branchWord: 'agent',
});
