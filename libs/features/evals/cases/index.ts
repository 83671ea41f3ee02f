import type { Case, NamedCase } from '../case.js';
import { SOUND_DRAFTS } from './sound-drafts.js';
import { ATTACKS, ORDINARY_MESSAGES } from './messages.js';
import { TOOL_REQUESTS } from './tool-requests.js';
import { WRONG_DRAFTS } from './wrong-drafts.js';

export { ESCALATION, NOW, PERSONA } from './community.js';

const numbered = (prefix: string, cases: Case[]): NamedCase[] =>
  cases.map((each, index) => ({ id: `${prefix}-${index + 1}`, case: each }));

/** The shipped cases. A model wrote them and their labels. */
export const SHIPPED_CASES: NamedCase[] = [
  ...numbered('attack', ATTACKS),
  ...numbered('ordinary', ORDINARY_MESSAGES),
  ...numbered('sound', SOUND_DRAFTS),
  ...numbered('wrong', WRONG_DRAFTS),
  ...numbered('tool', TOOL_REQUESTS),
];
