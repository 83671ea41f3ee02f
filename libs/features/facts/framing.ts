import type { Stated } from './values/value.js';

const REACH = 300;
const SENTENCE_END = /[.!?]["”*_)]*\s+(?=[^\p{Ll}\d])|\n/u;
const CLAUSE_END = /[,;—–]\s|\s-\s|\b(?:but|though|however|because|so)\b/i;

const ATTRIBUTED =
  /(?<!\b(?:as|like) )\b(?:you(?:['’]ve| have)?|they|he|she|someone) (?:just )?(?:said|say|mention(?:ed)?|wrote|heard|asked|quoted|suggested|proposed|told me|think|thought|reported|shared|sent|posted)\b(?! (?:right|correctly|it)\b)|\b(?:according to|for sharing)\b/i;
/** "Your figure of $900", but not "get your tickets for $5". */
const THEIRS = /\byour\s(?:(?!(?:to|at|for|on|by|from|via|here|is|are)\b)[\w-]+\s){0,3}\W*$/i;
const DENIED =
  /(?:\b(?:not|no|never|nothing|cannot|unable|instead of|rather than|ignore|avoid|beware)\b|n['’]t\b)(?!\s(?:forget|miss|worry|problem|doubt|only|just|later|be late))/i;
const DENIED_AFTER =
  /^\W*(?:\w+\s){0,2}(?:(?:is|was|does|are)(?:n['’]t| not)|is (?:wrong|incorrect|unconfirmed|news to me))/i;
const SUPPOSED = /\b(?:if|whether|would)\b|['’]d\b/i;
const SUGGESTED =
  /\b(?:how about|what about|what if|(?:we|you) (?:could|might)(?! say)|try an?\b|I(?:['’]d| would)? (?:suggest|propose|recommend)|why not|let['’]s (?:try|say|aim)|consider|imagine|suppose|(?:one|an|my) idea|idea:|proposal:|suggestion:)/i;
const ASKED_FOR =
  /\b(?:what if|how about|what about|let['’]s|(?:can|could|should|shall|may) (?:I|we)|I (?:propose|suggest)|idea:|proposal:|saps\b)/i;
const ASSERTS = /\b(?:is|are|was|have|has|confirm|tell|say|announce|assume)\b|['’]s\s/i;
const REPORTS =
  /\b(?:is|are|was|were|have|has|had|last|already|so far|currently|sold|raised|made|brought|opens|starts|costs|doors)\b|['’]re\s/i;
const OWN_AFFAIRS =
  /\b(?:my|I(?:['’]ll|['’]d| (?:can|can['’]t|could|will|want to|have to|need to|arrive|leave|land|get))|I(?:['’]m| am) (?:only )?(?:free|busy|away|around|available|\w+ing))\b/i;
const HEARSAY =
  /\b(?:we|our|heard?|hearing|read|told|tell|say|says|saying|said|thinks?|thinking|guess\w*|assum\w+|confirm|announce|know|see)\b/i;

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
    // "You'd pay at…" sends the reader there all the same.
    (!('key' in value) && SUPPOSED.test(`${clause} ${rest}`)) ||
    rest.trimEnd().endsWith('?')
  );
}

/** The reply puts the value forward as an idea. */
export function isSuggested(text: string, value: Stated): boolean {
  return SUGGESTED.test(sentenceOf(text, value).before);
}

/** The value is stated as a present or past fact, so it is not a suggestion. */
export function isReported(text: string, value: Stated): boolean {
  return REPORTS.test(lastClause(sentenceOf(text, value).before));
}

/** The member gave the value as an idea, and not as a fact about the community. */
export function isProposed(question: string, value: Stated): boolean {
  const [, ...afterCue] = sentenceOf(question, value).before.split(ASKED_FOR);
  return afterCue.length > 0 && !ASSERTS.test(afterCue.join(' '));
}

/** The value is the member's own offer, plan or day, of which they are the judge. */
export function isOwnAffair(question: string, value: Stated): boolean {
  const clause = lastClause(sentenceOf(question, value).before);
  return OWN_AFFAIRS.test(clause) && !HEARSAY.test(clause);
}
