import { LABEL_RANK, LIST_ITEM, titleOf } from './persona-titles.js';

const EXAMPLES =
  /(?<!\bfor )\b(?:examples?|ejemplos?|exemples?|exemplos?|esempi|beispiel\w*)\b|\bsample (?:repl|answer|respon|message|dialog|conversation|exchange|post|line)|^samples$|пример|例/;
const PHRASES = /\b(?:forbidden|banned) (?:phrases|words)\b|\b(?:phrases|words) to avoid\b/;
const LONGEST_TITLE = 8;
const DIALOGUE = /^\W*(?:q|a|user|member|bot|you|assistant|reply|answer|question)\W*:/i;
const QUOTATION = /^\s*[>"“„«]/;

const isLeftOut = (title: string) =>
  title.split(' ').length <= LONGEST_TITLE && (EXAMPLES.test(title) || PHRASES.test(title));

/** A persona without its example replies, which show a voice and state no facts, and without its forbidden phrases. */
export function personaFacts(persona: string): string {
  const lines = persona.split(/\r?\n/);
  let openRank = 0;
  let hasContent = false;
  const kept = lines.filter((line, index) => {
    const title = DIALOGUE.test(line) || QUOTATION.test(line) ? undefined : titleOf(line, lines[index + 1]);
    // Under a mere label, the examples end at the next heading or the next paragraph of prose.
    const startsProse =
      hasContent &&
      !lines[index - 1]?.trim() &&
      ![LIST_ITEM, DIALOGUE, QUOTATION, /^\s*$/].some((kind) => kind.test(line));
    const endsLabel = openRank === LABEL_RANK && (startsProse || (title && !title.rest.trim()));
    if (endsLabel || (title && title.rank <= openRank && title.rank < LABEL_RANK)) openRank = 0;

    // The first line may be the bot's name, such as "# Example Club".
    const isName = index === 0 && title?.rank === 1;
    if (title && !openRank && !isName && isLeftOut(title.words))
      [openRank, hasContent] = [title.rank, title.rest.trim() !== ''];
    else if (line.trim()) hasContent = true;
    return !openRank;
  });
  return kept
    .join('\n')
    .replace(/\n{2,}/g, '\n')
    .trim();
}
