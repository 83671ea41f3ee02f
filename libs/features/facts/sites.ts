import { type Content, unlinked } from '#posts';
import { gives } from './contacts.js';
import { passagesOf } from './passages.js';
import type { Sources } from './sources.js';
import { type Link, linksIn } from './values/links.js';

const LABELLED_LINK = /!?\[([^\]]*)\]\(\s*<?([^\s)>]+)>?[^)]*\)/g;
const CODE = /(```[^]*?```|`[^`\n]+`)/;

const unknownSitesIn = (text: string, sources: Sources) =>
  linksIn(text).filter((link) => link.kind === 'site' && !gives(sources.evidence, link));

/** Makes a site's name unclickable unless a source gives it. Code is left as it is, since it is never clickable. */
export function withSitesUnlinked({ text, markdown }: Content, sources: Sources): string {
  const inProse = (prose: string) => {
    const unlabelled = prose.replace(LABELLED_LINK, (whole, label: string, target: string) =>
      unknownSitesIn(target, sources).length > 0 ? `${label} (${target})` : whole,
    );
    return unknownSitesIn(unlabelled, sources).reduceRight(
      (rest, site) => rest.slice(0, site.start) + unlinked(site.text) + rest.slice(site.end),
      unlabelled,
    );
  };
  const parts = markdown ? text.split(CODE) : [text];
  return parts.map((part, index) => (index % 2 === 0 ? inProse(part) : part)).join('');
}

/** The sites that would be clickable all the same, because Markdown disguises them. */
export function hiddenSitesIn(content: Content, sources: Sources): Link[] {
  return passagesOf(content)
    .filter(({ kind }) => kind !== 'code')
    .flatMap(({ text }) => unknownSitesIn(text, sources));
}
