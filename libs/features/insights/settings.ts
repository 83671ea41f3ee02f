import { stripVTControlCharacters } from 'node:util';
import { field } from '#config';
import { repoName } from '#features/github';

export const INSIGHT_SETTINGS = {
  /** The most that insights add to a prompt. */
  INSIGHTS_PROMPT_CHARS: field.count.default(24_000),
  INSIGHTS_REPO: repoName.optional(),
};

export const LONGEST_INSIGHT = 2000;

/** An insight takes exactly one line in a prompt or on a card. */
export const oneLine = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
