import { type AnyFeed, type AtomFeed, type JsonFeed, parseFeed, type RdfFeed, type RssFeed } from 'feedsmith';
import { readDate } from './dates.js';
import { decode } from './decode.js';
import { type Entry, type ParsedFeed, TEXT_LIMIT } from './entry.js';
import { fromHtml, fromTitle, oneLine } from './plain-text.js';

/** Enough markup to hold the text that is kept. */
const MARKUP_LIMIT = 10 * TEXT_LIMIT;
const WEB = /^https?:\/\/\S+$/i;

export interface FeedDocument {
  bytes: Uint8Array;
  contentType?: string;
  url?: string;
}

/** An item in its format's own words. */
interface Written {
  id?: string;
  title: string;
  link?: string;
  base?: string;
  text: string;
  date?: string;
}

const fromBody = (html = '') => fromHtml(html.slice(0, MARKUP_LIMIT));

function fromAtomText({ type = 'text', value = '' }: AtomFeed.Content = {}): string {
  return type.includes('html') ? fromBody(value) : oneLine(value);
}

function linkOf(links: AtomFeed.Link<string>[] = [], relation = 'alternate'): string | undefined {
  const related = links.filter(({ rel = 'alternate', href }) => rel === relation && href);
  return (related.find(({ type = 'text/html' }) => type.includes('html')) ?? related[0])?.href;
}

/** For ids that double as the item's address. */
const ifWeb = (id = '') => (WEB.test(id) ? id : undefined);

function rssItem(item: RssFeed.Item<string> & RdfFeed.Item<string>): Written {
  const { guid, dc, atom } = item;
  const id = guid?.value ?? item.rdf?.about;
  const permalink = guid?.isPermaLink === false ? undefined : ifWeb(id);
  return {
    id,
    title: fromTitle(item.title ?? dc?.titles?.[0] ?? item.itunes?.title),
    link: item.link ?? linkOf(atom?.links) ?? permalink ?? item.enclosures?.[0]?.url,
    base: item.xml?.base,
    text: fromBody(item.description ?? item.content?.encoded ?? item.itunes?.summary),
    date: item.pubDate ?? dc?.dates?.[0] ?? atom?.published ?? atom?.updated,
  };
}

function atomEntry(entry: AtomFeed.Entry<string>): Written {
  const { id, links, media } = entry;
  return {
    id,
    title: fromAtomText(entry.title),
    link: linkOf(links) ?? ifWeb(id) ?? linkOf(links, 'enclosure'),
    base: entry.xml?.base,
    text: fromAtomText(entry.summary ?? entry.content ?? media?.groups?.[0]?.description),
    date: entry.published ?? entry.updated,
  };
}

function jsonItem(item: JsonFeed.Item<string>): Written {
  return {
    id: item.id,
    title: fromTitle(item.title),
    link: item.url ?? item.external_url ?? ifWeb(item.id),
    text: oneLine(item.summary ?? item.content_text) || fromBody(item.content_html),
    date: item.date_published ?? item.date_modified,
  };
}

function outline({ format, feed }: AnyFeed): { title: string; home?: string; base?: string; items?: Written[] } {
  if (format === 'json')
    return { title: oneLine(feed.title), home: feed.feed_url ?? feed.home_page_url, items: feed.items?.map(jsonItem) };
  const base = feed.xml?.base;
  if (format !== 'atom')
    return { title: fromTitle(feed.title), home: feed.link, base, items: feed.items?.map(rssItem) };
  const home = linkOf(feed.links, 'self') ?? linkOf(feed.links);
  return { title: fromAtomText(feed.title), home, base, items: feed.entries?.map(atomEntry) };
}

const resolve = (base: string | undefined, address: string | undefined) =>
  address === undefined ? base : URL.parse(address, ifWeb(base))?.href;

/** Only a web address is a link. One that is already whole stays as it was written. */
function webLink(base: string | undefined, link: string | undefined): string | null {
  return (link && (ifWeb(link) ?? ifWeb(resolve(base, link)))) || null;
}

/** Reads RSS, Atom, RDF or JSON Feed, and throws on anything else. */
export default function parse({ bytes, contentType, url }: FeedDocument): ParsedFeed {
  const { title, home, base, items = [] } = outline(parseFeed(decode(bytes, contentType)));
  const feedBase = resolve(url ?? home, base);
  const toEntry = (item: Written): Entry => ({
    id: item.id ?? null,
    title: item.title,
    link: webLink(resolve(feedBase, item.base), item.link),
    text: item.text.slice(0, TEXT_LIMIT),
    published: readDate(item.date),
  });
  return { title, items: items.map(toEntry) };
}
