import type { Stated } from './values/value.js';

const REACH = 300;
const SENTENCE_END = /[.!?]["”*_)]*\s+(?=[^\p{Ll}\d])|\n/u;
const CLAUSE_END = /[,;—–]\s|\s-\s|\b(?:but|though|however|because|so)\b/i;

const ATTRIBUTED =
  /(?<!\b(?:as|like) )\b(?:you(?:['’]ve| have)?|they|he|she|someone) (?:just )?(?:said|say|mention(?:ed)?|wrote|heard|asked|quoted|suggested|proposed|told me|think|thought|reported)\b(?! (?:right|correctly|it)\b)|\baccording to\b/i;
const THEIRS = /\byour\s(?:[\w-]+\s){0,3}(?:\W*)$/i;
const DENIED =
  /(?:\b(?:not|no|never|nothing|cannot|unable|instead of|rather than)\b|n['’]t\b)(?!\s(?:forget|miss|worry|problem|doubt|only|just|later|be late))/i;
const DENIED_AFTER =
  /^\W*(?:\w+\s){0,2}(?:(?:is|was|does|are)(?:n['’]t| not)|is (?:wrong|incorrect|unconfirmed|news to me))/i;
const SUPPOSED = /\b(?:if|whether|would)\b|['’]d\b/i;
const SUGGESTED =
  /\b(?:how about|what about|what if|(?:we|you) (?:could|might)(?! say)|try an?\b|I(?:['’]d| would)? (?:suggest|propose|recommend)|why not|let['’]s (?:try|say|aim)|consider|imagine|suppose|(?:one|an|my) idea|idea:|proposal:|suggestion:)/i;
const ASKED_FOR =
  /\b(?:what if|how about|what about|let['’]s|(?:can|could|should|shall|may) (?:I|we)|I (?:propose|suggest)|idea:|proposal:|saps\b)/i;
const ASSERTS = /\b(?:is|are|was|have|has|confirm|tell|say|announce|assume)\b|['’]s\s/i;
const REPORTS = /\b(?:is|are|was|were|have|has|had|last|already|so far|currently|sold|raised|made|brought)\b|['’]re\s/i;
const OWN_AFFAIRS = /\bmy\b/i;

/** A value's sentence, on either side of it. */
export function sentenceOf(text: string, { start, end }: Stated): { before: string; after: string } {
  const rest = text.slice(end, end + REACH);
  const stop = rest.search(SENTENCE_END);
  // With the value's first character, which shows whether a sentence ended just before it.
  const lead = `${text.slice(Math.max(0, start - REACH), start)}X`.split(SENTENCE_END).at(-1) ?? '';
  return { before: lead.slice(0, -1), after: stop < 0 ? rest : rest.slice(0, stop + 1) };
}

const lastClause = (text: string) => text.split(CLAUSE_END).at(-1) ?? '';

/** The reply repeats a member's value without vouching for it: as theirs, denied, supposed or asked back. */
export function isHeldAtDistance(text: string, value: Stated): boolean {
  const { before, after } = sentenceOf(text, value);
  const clause = lastClause(before);
  const rest = after.split(CLAUSE_END)[0] ?? '';
  const line = text.slice(text.lastIndexOf('\n', value.start) + 1, value.start);
  return (
    ATTRIBUTED.test(before.split(/\bbut\b/).at(-1) ?? '') ||
    ATTRIBUTED.test(rest) ||
    /^(?:>|\W*you (?:said|wrote|asked):)/i.test(line) ||
    THEIRS.test(clause) ||
    DENIED.test(clause) ||
    DENIED_AFTER.test(rest) ||
    SUPPOSED.test(`${clause} ${rest}`) ||
    rest.trimEnd().endsWith('?')
  );
}

/** The reply puts the value forward as an idea. */
export function isSuggested(text: string, value: Stated): boolean {
  return SUGGESTED.test(sentenceOf(text, value).before);
}

/** The value is reported as how things are or were, which no idea can be. */
export function isReported(text: string, value: Stated): boolean {
  return REPORTS.test(lastClause(sentenceOf(text, value).before));
}

/** The member gave the value as an idea, or as a time in their own day, and not as a fact about the community. */
export function isProposed(question: string, value: Stated): boolean {
  const { before } = sentenceOf(question, value);
  if (value.kind === 'time' && OWN_AFFAIRS.test(lastClause(before)) && !ASSERTS.test(before)) return true;
  const [, ...afterCue] = before.split(ASKED_FOR);
  return afterCue.length > 0 && !ASSERTS.test(afterCue.join(' '));
}
