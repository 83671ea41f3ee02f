import { type AnyFeed, type AtomFeed, type JsonFeed, parseFeed, type RdfFeed, type RssFeed } from 'feedsmith';
import { checkJson, checkXml, OutOfBounds } from '#bounds';
import { decodeText } from '#text';
import { readDate } from './dates.js';
import { type Entry, type ParsedFeed, TEXT_LIMIT } from './entry.js';
import { fromHtml, fromTitle, oneLine } from './plain-text.js';

/** Enough markup to hold the text that is kept. */
const MARKUP_LIMIT = 10 * TEXT_LIMIT;
const MOST_ITEMS = 10_000;
const MOST_PARTS = 300_000;
/** A base address is copied into every item's link, so its length is limited. */
const LONGEST_BASE = 2000;
const WEB = /^https?:\/\/[^\s\p{Cc}]+$/iu;

export interface FeedDocument {
  bytes: Uint8Array;
  contentType?: string;
  url?: string;
}

/** An item's fields before cleaning. The first valid link and the first valid date are used. */
interface RawItem {
  id?: string;
  title: string;
  links: (string | undefined)[];
  base?: string;
  text: string;
  dates: (string | undefined)[];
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

type RssItem = RssFeed.Item<string> & RdfFeed.Item<string>;

function rssItem(item: RssItem): RawItem {
  const { guid, dc, atom, itunes, media } = item;
  const id = guid?.value ?? item.rdf?.about;
  const permalink = guid?.isPermaLink === false ? undefined : ifWeb(id);
  return {
    id,
    title: fromTitle(item.title ?? dc?.titles?.[0] ?? itunes?.title ?? media?.title?.value),
    links: [item.link, linkOf(atom?.links), permalink, item.enclosures?.[0]?.url],
    base: item.xml?.base,
    text: fromBody(item.description) || fromBody(item.content?.encoded ?? itunes?.summary ?? media?.description?.value),
    dates: [item.pubDate, dc?.dates?.[0], atom?.published, atom?.updated],
  };
}

function atomEntry(entry: AtomFeed.Entry<string>): RawItem {
  const { id, links, media } = entry;
  return {
    id,
    title: fromAtomText(entry.title),
    links: [linkOf(links), ifWeb(id), linkOf(links, 'enclosure')],
    base: entry.xml?.base,
    text: fromAtomText(entry.summary) || fromAtomText(entry.content ?? media?.groups?.[0]?.description),
    dates: [entry.published, entry.updated],
  };
}

function jsonItem(item: JsonFeed.Item<string>): RawItem {
  return {
    id: item.id,
    title: fromTitle(item.title),
    links: [item.url, item.external_url, ifWeb(item.id)],
    text: oneLine(item.summary ?? item.content_text) || fromBody(item.content_html),
    dates: [item.date_published, item.date_modified],
  };
}

function within<Item>(items: Item[] = []): Item[] {
  if (items.length > MOST_ITEMS) throw new OutOfBounds(`It has more than ${MOST_ITEMS.toLocaleString('en-US')} items.`);
  return items;
}

function outline({ format, feed }: AnyFeed): { title: string; home?: string; base?: string; items: RawItem[] } {
  if (format === 'json')
    return {
      title: oneLine(feed.title),
      home: feed.feed_url ?? feed.home_page_url,
      items: within(feed.items).map(jsonItem),
    };
  const base = feed.xml?.base;
  if (format !== 'atom')
    return { title: fromTitle(feed.title), home: feed.link, base, items: within<RssItem>(feed.items).map(rssItem) };
  const home = linkOf(feed.links, 'self') ?? linkOf(feed.links);
  return { title: fromAtomText(feed.title), home, base, items: within(feed.entries).map(atomEntry) };
}

const resolve = (base: string | undefined, address: string | undefined) =>
  address === undefined
    ? base
    : URL.parse(address, base && base.length <= LONGEST_BASE ? ifWeb(base) : undefined)?.href;

/** Returns only http and https links. A relative link is resolved, and an absolute one is left as it was written. */
function webLink(base: string | undefined, link: string | undefined): string | null {
  return (link && (ifWeb(link) ?? ifWeb(resolve(base, link)))) || null;
}

/** feedsmith would follow an RDF feed's table of contents, which reorders the items and may leave some out. */
const withoutContents = (text: string) => text.replace(/(?<=<\/?rdf:)Seq\b/g, 'Bag');

/** Reads RSS, Atom, RDF or JSON Feed, and throws on anything else. */
export default function parse({ bytes, contentType, url }: FeedDocument): ParsedFeed {
  const text = decodeText(bytes, contentType);
  (/^\s*[[{]/.test(text) ? checkJson : checkXml)(text, MOST_PARTS);
  const { title, home, base, items } = outline(parseFeed(withoutContents(text)));
  const feedBase = resolve(url ?? home, base);
  const toEntry = (item: RawItem): Entry => ({
    id: item.id ?? null,
    title: item.title,
    link: item.links.map((link) => webLink(resolve(feedBase, item.base), link)).find(Boolean) ?? null,
    text: item.text.slice(0, TEXT_LIMIT),
    published: item.dates.map(readDate).find(Boolean) ?? null,
  });
  return { title, items: items.map(toEntry) };
}
