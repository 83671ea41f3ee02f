import { LIST_ITEM, plain, titleOf } from './persona-titles.js';

const FORBIDDEN_TITLE = /\b(?:forbidden|banned)\b(?! topics)|^never (?:say|use)\b|\b(?:phrases|words) to avoid\b/;
const QUOTED = /["“„«]([^"“”„«»]+)["”“»]|(?<!\w)['‘](.+?)['’](?!\w)/g;
/** A note after the phrase, such as a reason or what to say instead. */
const NOTE = /\s+(?:\(|[-–—→]\s|->).*$/;

/** The lines under each title that forbids something, up to the next title of its rank. */
function forbiddenSections(persona: string): string[][] {
  const sections: string[][] = [];
  const lines = persona.split('\n');
  let openRank = 0;
  for (const [index, line] of lines.entries()) {
    const title = titleOf(line, lines[index + 1]);
    if (title && title.rank <= openRank) openRank = 0;
    if (title && !openRank && FORBIDDEN_TITLE.test(title.words)) {
      openRank = title.rank;
      sections.push([]);
    }
    if (openRank) sections.at(-1)?.push(title?.rest ?? line);
  }
  return sections;
}

/**
 * The phrases in a section: its list items or, without a list, its lines split at commas. If an entry holds quotes,
 * only the quoted phrases are forbidden.
 */
function phrasesIn(section: string[]): string[] {
  const items = section.flatMap((line) => LIST_ITEM.exec(line)?.[1] ?? []);
  return (items.length > 0 ? items : section).flatMap((entry) => {
    const quotes = (text: string) => [...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? '');
    const bare = entry.replace(NOTE, '');
    if (quotes(bare).length > 0) return quotes(bare);
    if (/^["“„«]/.test(entry)) return quotes(entry).slice(0, 1);
    return items.length > 0 ? [bare] : bare.split(/[,;]/);
  });
}

function patternsFor(persona: string): RegExp[] {
  return forbiddenSections(persona)
    .flatMap(phrasesIn)
    .map((phrase) => plain(phrase).replace(/[.!?,]+$/, ''))
    .filter((phrase) => /[^\s=-]/.test(phrase))
    .map((phrase) => new RegExp(`(?<![a-z0-9])${phrase.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![a-z0-9])`));
}

const parsed = new Map<string, RegExp[]>();
const PARSED_LIMIT = 100;

export function forbiddenPhraseIn(text: string, persona: string): string | undefined {
  if (parsed.size > PARSED_LIMIT) parsed.clear();
  if (!parsed.has(persona)) parsed.set(persona, patternsFor(persona));
  const said = plain(text);
  return parsed
    .get(persona)
    ?.map((phrase) => phrase.exec(said)?.[0])
    .find(Boolean);
}
