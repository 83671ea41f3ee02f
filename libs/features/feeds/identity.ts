import { hash } from 'node:crypto';
import type { Entry } from './reader/entry.js';

const TRACKING = /^(?:utm_.*|fbclid|gclid|mc_[ce]id|wt_mc|cmpid|ref|rss)$/i;
/** A shorter title, such as "Release notes" or "Weekly update", is too common to identify a story. */
const FEWEST_TITLE_WORDS = 4;

/** A hash with the length of a UUID, so that Postgres can store it as one. */
export const keyOf = (...parts: unknown[]): string => hash('sha1', JSON.stringify(parts)).slice(0, 32);

const wordsOf = (title: string) => title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * An address without its scheme or tracking parameters. The fragment stays, since changelog entries differ only in
 * that.
 */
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
 * The marks (hashes) by which each item is recognised when its feed is read again. Each pair of id, link and title is
 * one, so an item is still recognised when one of the three changes, and a reused id does not hide a new item. The same
 * words with the same date are one too, because a site that moves changes ids and links together. A mark that two items
 * share is dropped.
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

/** Keys for finding the same story in another feed. A link to a site's front page gives no key. */
export function storyKeys({ link, title }: Entry): { linkKey: string | null; titleKey: string | null } {
  const page = canonical(link);
  const words = wordsOf(title);
  return {
    linkKey: page ? keyOf(page, /[/?#]/.test(page) || words) : null,
    titleKey: words.length >= FEWEST_TITLE_WORDS ? keyOf(words) : null,
  };
}
