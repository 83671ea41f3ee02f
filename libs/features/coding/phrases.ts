// Requests are recognised by patterns. A model's wrong guess would use up a quota, and its call would delay the answer.

const VERBS =
  'add adjust allow build bump centre center change clean configure convert correct create debug delete deprecate ' +
  'disable display document drop edit enable ensure expose extend extract fix format handle hide implement improve ' +
  'increase insert integrate introduce limit localise localize lower make migrate modify move optimise optimize patch ' +
  'port prevent put raise redesign redo reduce refactor remove rename reorder repair replace resolve restore retry ' +
  'revert reword rework rewrite set shorten simplify sort speed split support swap switch tidy translate turn tweak ' +
  'undo update upgrade use validate wire wrap write';
const FILLER = String.raw`(?:(?:hey|hi|ok|okay|so|and|but|now|also|then|just|please|pls|kindly)\s+){0,4}`;
const ASKING = String.raw`(?:(?:can|could|would|will) (?:you|we)|let'?s|(?:i|we)(?: need| want|'d like| would like)(?: you)? to|(?:we|you) should)\s+`;
/** "Fix looks good" and "update: it's live" use the verb as a noun. */
const NOT_A_NOUN = String.raw`(?!(?:up )?(?:looks|looked|works|worked|seems|is|was|has|did|confirmed|me|us|sense|sure to|please$)\b)`;
const CHANGE = String.raw`(?:${VERBS.replaceAll(' ', '|')})\s+${NOT_A_NOUN}\S`;

/** As in "look into the bug and fix it". */
const LOOKING = String.raw`(?:(?:look|check|find|investigate|go|take a look)\b.{0,200}?\band\s+)?`;

const ORDER = new RegExp(`^${FILLER}${LOOKING}${CHANGE}`, 'i');
const POLITE_ORDER = new RegExp(`^${FILLER}${ASKING}${FILLER}${LOOKING}${CHANGE}`, 'i');
const COMPLAINT = /\b(?:should|must|needs? to|instead|forgot|missing|still (?:fails|broken|wrong))\b/i;
const QUESTION = /^(?:what|why|how|when|where|who|which|is|are|does|did|should)\b/i;
const PLEASANTRY = /\b(?:thanks?|thx|ty|cheers|great|nice|awesome|cool|perfect|lgtm|good|ok|okay)\b|^\P{L}*$/iu;

const QUOTES = String.raw`"'\x60“”„‟‘’‚«»‹›「」`;
const QUOTED = new RegExp(`^([${QUOTES}])([^]*)([${QUOTES}])$`);

const sentencesOf = (text: string) =>
  text
    .replaceAll('’', "'")
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim());
const isQuestion = (sentence: string) => sentence.endsWith('?') || QUESTION.test(sentence);

/** Removes quotes that surround the whole task. It leaves those in `"a" becomes "b"`. */
export function unquote(text: string): string {
  const [, opening = '', inner, closing = ''] = QUOTED.exec(text) ?? [];
  if (inner === undefined) return text;
  // If the first quote mark inside ends a word, it closes the opening quote, so the outer two are not a pair.
  const closesEarly = new RegExp(
    String.raw`^[^${opening}${closing}]*[^\s(=:${opening}${closing}]${closing}(?!\p{L})`,
    'u',
  );
  return closesEarly.test(inner) ? text : inner.trim();
}

/** What follows `word`, when a message starts with it. */
export function after(word: string, text: string): string | undefined {
  const start = new RegExp(String.raw`^[\s,:]*(?:please\s+)?${word}(?:[\s:]+|$|(?=[${QUOTES}]))`, 'i').exec(text);
  return start ? text.slice(start[0].length) : undefined;
}

/** A pull request's or a task's number, as people write it. */
export function numberIn(text: string): number | undefined {
  const digits = /^(?:(?:pr|pull request|task)\s*)?#?(\d{1,9})[.!]?$/i.exec(text.trim())?.[1];
  return digits ? Number(digits) : undefined;
}

export function asksForChange(text: string): boolean {
  return sentencesOf(text.replace(/\bfix:/i, 'fix')).some((sentence) =>
    sentence
      .split(/[,:;]\s+|\s[-–—]\s/)
      .map((clause) => clause.replace(/^\P{L}+/u, ''))
      .some((clause) => POLITE_ORDER.test(clause) || (!isQuestion(sentence) && ORDER.test(clause))),
  );
}

/** Whether a reply to a card asks for a change. Saying what is wrong with the work counts. */
export function asksForMore(text: string): boolean {
  const complains = (sentence: string) =>
    !isQuestion(sentence) && COMPLAINT.test(sentence) && (!PLEASANTRY.test(sentence) || /\bbut\b/i.test(sentence));
  return asksForChange(text) || sentencesOf(text).some(complains);
}

/** Whether the text, like "fix this", only refers to the message that it replies to. */
export function onlyPoints(text: string): boolean {
  return /^(?:\S+\s+){1,4}(?:this|that|it|these|those)(?:\s+(?:one|bug|issue|error))?(?:,?\s+please)?[.!?]*$/i.test(
    text,
  );
}

export function isSmallTalk(text: string): boolean {
  return PLEASANTRY.test(text) || sentencesOf(text).every(isQuestion);
}
