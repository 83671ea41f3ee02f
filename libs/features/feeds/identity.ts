import { hash } from 'node:crypto';
import type { Entry } from './reader/entry.js';

const TRACKING = /^(?:utm_.*|fbclid|gclid|mc_[ce]id|wt_mc|cmpid|ref|rss)$/i;
/** "Release notes" and "Weekly update" name many stories. */
const FEWEST_TELLING_WORDS = 4;

/** As long as a UUID, which is how Postgres stores it. */
export const keyOf = (...parts: unknown[]): string => hash('sha1', JSON.stringify(parts)).slice(0, 32);

const wordsOf = (title: string) => title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** An address without its scheme and the tracking that feeds add. A fragment stays: changelogs differ in nothing else. */
function canonical(link: string | null): string {
  const url = URL.parse(link ?? '');
  if (!url) return '';
  const query = [...url.searchParams].filter(([name]) => !TRACKING.test(name)).map((pair) => pair.join('='));
  const page = url.host.replace(/^www\./, '') + url.pathname.replace(/\/$/, '');
  return page + (query.length > 0 ? `?${query.toSorted().join('&')}` : '') + url.hash;
}

function repeatsIn(values: string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(values.filter((value) => seen.has(value) || !seen.add(value)));
}

/**
 * For each item, the marks by which its feed's later readings know it: any two of its id, link and title. So it
 * survives a change to one of them, and a reused id hides nothing. A site that moves changes ids and links at once,
 * so the same words at the same time are a mark too. A mark that two items share identifies neither.
 */
export function marksOf(feedId: number, items: Entry[]): string[][] {
  const candidates = items.map(({ id, link, title, text, published }) => {
    const page = canonical(link);
    const name = title.toLowerCase() || text;
    const content = keyOf(feedId, 'content', name, text, published);
    const likely = [
      page && keyOf(feedId, 'id+link', id, page),
      id && keyOf(feedId, 'id+title', id, name),
      page && published && content,
    ];
    return {
      sure: page ? keyOf(feedId, 'link+title', page, name) : content,
      likely: likely.filter((mark): mark is string => Boolean(mark)),
    };
  });
  const shared = repeatsIn(candidates.flatMap(({ likely }) => likely));
  return candidates.map(({ sure, likely }) => [sure, ...likely.filter((mark) => !shared.has(mark))]);
}

/** What another feed's copy of the same story has in common with this one. A site's front page is no story. */
export function storyKeys({ link, title }: Entry): { linkKey: string | null; titleKey: string | null } {
  const page = canonical(link);
  const words = wordsOf(title);
  return {
    linkKey: page ? keyOf(page, /[/?#]/.test(page) || words) : null,
    titleKey: words.length >= FEWEST_TELLING_WORDS ? keyOf(words) : null,
  };
}
