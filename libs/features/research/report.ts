import { Refusal } from '#errors';
import type { AnswerBlock } from '#prompts';
import { redactSecrets } from '#secrets';
import { clip } from '#text';
import { headingOf } from './documents.js';

const ADDRESS = String.raw`(?:[^\s<>()[\]"]|\([^\s<>()]*\))+`;
const LINK_OR_ADDRESS = new RegExp(
  String.raw`!?\[([^[\]\n]*)\]\((${ADDRESS})[^()\n]*\)|(?:https?:\/\/|\bwww\.)${ADDRESS}`,
  'gi',
);
/** A list of sources that the model wrote itself, from its heading to the next heading or the end. */
const OWN_SOURCES =
  /^#{1,6} +(?:\d+\. )?(?:sources|references|bibliography|citations):? *$[^]*?(?=^#{1,6} |(?![^]))/gim;

/** Citation numbers that the model typed or copied from an earlier document. They would point at the wrong sources. */
const OWN_MARKS = /(?:^| )(?:\[\d{1,3}\])+(?![(:])/g;

export interface Report {
  title: string;
  report: string;
  sources: number;
}

/** The titles of the pages that the searches returned, by address. Refuses if every search failed. */
export function retrievedIn(blocks: AnswerBlock[]): Map<string, string> {
  const results = blocks.filter((block) => block.type === 'search_result');
  const pages = results.flatMap((result) => result.pages);
  const failure = results.find(({ error }) => error)?.error;
  if (failure && pages.length === 0) throw new Refusal(`The web search failed (${failure}).`);
  return new Map(pages.filter(({ url }) => /^https?:\/\/[^\s<>]+$/i.test(url)).map(({ url, title }) => [url, title]));
}

/** The report's text, without the model's remarks between searches. Each citation becomes its source's number. */
function bodyOf(blocks: AnswerBlock[], addresses: string[]): string {
  const texts = blocks.map((block) => {
    if (block.type !== 'text') return '\n';
    const numbers = (block.citedUrls ?? []).map((url) => addresses.indexOf(url) + 1);
    const marks = [...new Set(numbers)].filter(Boolean).map((number) => ` [${number}]`);
    const text = block.text.replace(OWN_MARKS, '');
    const words = text.trimEnd();
    return words + marks.join('') + text.slice(words.length);
  });
  const all = texts.join('');
  const start = all.search(/^# /m);
  return start >= 0 ? all.slice(start) : texts.slice(blocks.findLastIndex(({ type }) => type !== 'text') + 1).join('');
}

/** Removes every address that no search returned, because a model can make addresses up. */
function withoutUnretrieved(text: string, pages: Map<string, string>): string {
  return text.replace(LINK_OR_ADDRESS, (whole, label?: string, target?: string) => {
    const address = target ?? whole.replace(/[.,;:!?*_`']+$/, '');
    const kept = pages.has(address);
    if (label === undefined) return kept ? whole : `(link removed)${whole.slice(address.length)}`;
    return kept ? `[${withoutUnretrieved(label, pages)}](${address})` : withoutUnretrieved(label, pages);
  });
}

function sourceList(pages: Map<string, string>): string {
  const lines = [...pages].map(([url, title], index) => {
    const name = withoutUnretrieved(clip(title.replace(/\s+/g, ' '), 200), pages).replace(/[\\[\]<>*_`]/g, '\\$&');
    return `${index + 1}. ${name} <${url}>`;
  });
  return lines.join('\n') || 'No page was retrieved, so nothing above has been checked against a source.';
}

/** Builds the document from a finished run. The model writes the text, and code writes the list of sources. */
export function assemble(blocks: AnswerBlock[], subject: string): Report {
  const pages = retrievedIn(blocks);
  const written = bodyOf(blocks, [...pages.keys()]).replace(OWN_SOURCES, '');
  const body = redactSecrets(withoutUnretrieved(written, pages)).replaceAll('\0', '').toWellFormed().trim();
  if (!body.replace(/^#.*$/gm, '').trim()) throw new Refusal('The model wrote an empty report.');

  const heading = headingOf(body);
  const title = heading ?? clip(subject, 120);
  const parts = [...(heading ? [] : [`# ${title}`]), body, '## Sources', redactSecrets(sourceList(pages))];
  return { title, report: `${parts.join('\n\n')}\n`, sources: pages.size };
}
