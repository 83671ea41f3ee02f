import { createHash } from 'node:crypto';

const wordSet = (words: string) => new Set(words.split(' '));

/** Politeness, and other ways to say the same thing. */
const REWORDINGS: [RegExp, string][] = [
  [/^(?:(?:hi|hey|hello|sorry|ok|okay|so|quick question)(?: all| everyone| folks| there)?[ ,.:!]+)+/, ''],
  [/\b(?:please|pls|thanks|thank you|exactly)\b|\bagain[ ,.?!]*$/g, ''],
  [
    /\b(?:(?:does |do )?(?:anyone|anybody|someone|you) knows?|(?:can|could) (?:you|someone|anyone) tell (?:me|us))\b/,
    '',
  ],
  [/\b(what|when|where|who|how|it|that|there)'?s\b/g, '$1 is'],
  [/\b(?:is|are) there\b/g, 'is'],
  [/\bis it (?:ok|okay|possible|allowed) to\b/g, 'can'],
  [/\bthis (?=week|month|year|morning|afternoon|evening|\w+day)/g, 'now '],
  [/\b(?:at )?what time\b/g, 'when'],
  [/\b(when\b.*) (?:starts?|begins?)[ ,.?!]*$/, '$1'],
  [/\bwhat is the (?:price|cost) (?:of|for)\b/g, 'how much'],
  [/\b(how much\b.*) costs?[ ,.?!]*$/, '$1'],
  [/\b(can|could|may|do|should) (?:i|we)\b/g, '$1'],
];

/** A search's stop words would not do: "in", "out", "not" and "before" all change a question. */
const FILLERS = wordSet('a an the is are be do does can could may will');
const QUESTION_WORDS = wordSet('what when where who why how much many which');
const ABOUT_THE_ASKER = wordSet(
  'i me my mine we us our mi mis yo mon ma mes je moi ich mein meine meu minha eu mio mia я мой моя мне',
);
const ABOUT_THE_ASKER_UNSPACED = /[我私僕]/u;
const ABOUT_THE_DAY = wordSet(
  'today tonight tomorrow yesterday now next last hoy manana aujourd demain heute morgen hoje amanha oggi domani',
);
const POINTERS = wordSet('it that this these those there they them he she him her his their');
const FOLLOW_UP = /^(?:and|but|what about|how about)\b/;
const TERM = /[\p{L}\p{M}\p{N}]+|[\p{Sc}\p{Extended_Pictographic}%#+<>]/gu;

export interface Circumstances {
  askerId: string;
  /** The local day on which it was asked. */
  day: string;
}

function plain(text: string): string {
  const folded = text
    // The A of "stage A" is no article.
    .replace(/(?<=[\p{L}\p{N}] )A\b/gu, 'letterA')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
  return REWORDINGS.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), folded);
}

const stemOf = (word: string) => word.replace(/(?<=[a-z]{3})(?:ing|(?<!s)s)$/, '');

/**
 * A digest that two wordings share only if one answer serves both. Every word that carries meaning must match, in
 * order, because a wrong merge sends somebody a wrong answer. Null if the question means nothing without its chat.
 */
export function likenessOf(text: string, { askerId, day }: Circumstances): string | null {
  const wording = plain(text);
  const words = (wording.match(TERM) ?? []).filter((word) => !FILLERS.has(word));
  const has = (set: Set<string>) => words.some((word) => set.has(word));
  const subject = words.filter((word) => !QUESTION_WORDS.has(word));
  if (FOLLOW_UP.test(wording) || has(POINTERS) || subject.length === 0) return null;

  const parts = [
    words.filter((word) => QUESTION_WORDS.has(word)),
    subject.map(stemOf),
    (has(ABOUT_THE_ASKER) || ABOUT_THE_ASKER_UNSPACED.test(wording)) && askerId,
    has(ABOUT_THE_DAY) && day,
  ];
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url');
}
