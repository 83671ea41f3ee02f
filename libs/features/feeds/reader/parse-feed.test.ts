import fc from 'fast-check';
import { rss } from '#testkit';
import { readDate } from './dates.js';
import parseFeed from './parse-feed.js';

const parse = (document, more = {}) => parseFeed({ bytes: Buffer.from(document), ...more }).items;
const item = (inner) => parse(`<rss version="2.0"><channel><item>${inner}</item></channel></rss>`)[0];

test.each([
  ['Tue, 12 Jan 2027 09:15:00 PST', '2027-01-12T17:15:00.000Z'],
  ['Fri, 12 Jan 2027 09:15:00 +0100', '2027-01-12T08:15:00.000Z'],
  ['Tue, 13 Jul 2027 09:15:00 CEST', '2027-07-13T07:15:00.000Z'],
  ['Tue, 12 Jan 27 09:15 GMT', '2027-01-12T09:15:00.000Z'],
  ['Tue, Jan 12 2027 02:02:33 PM', '2027-01-12T14:02:33.000Z'],
  ['Ter, 14 Set 2027 19:42:40 -0300', '2027-09-14T22:42:40.000Z'],
  ['2027-01-12 09:15:00', '2027-01-12T09:15:00.000Z'],
  ['2027-01-12 09:15:00 +0200', '2027-01-12T07:15:00.000Z'],
  ['January 12, 2027', '2027-01-12T00:00:00.000Z'],
  ['2027-01-12', '2027-01-12T00:00:00.000Z'],
  ['yesterday at 10', null],
  ['0000-00-00', null],
])('the date %s is %s', (written, expected) => {
  expect(readDate(written)).toBe(expected);
});

test.each([
  ['Tickets &lt;10 left &amp; falling', 'Tickets <10 left & falling'],
  ['The &lt;audio&gt; tag', 'The <audio> tag'],
  ['<![CDATA[It&#8217;s <i>live</i>]]>', 'It’s live'],
  ['\n  R&B\tnight ', 'R&B night'],
])('the title %j reads %j', (written, title) => {
  expect(item(`<title>${written}</title>`).title).toBe(title);
});

test('a link is a web address or nothing', () => {
  expect(item('<title>A</title><link>javascript:alert(1)</link>').link).toBeNull();
  expect(item('<guid>https://a.example/1</guid>').link).toBe('https://a.example/1');
  expect(item('<guid isPermaLink="false">https://a.example/1</guid>').link).toBeNull();
});

test('Atom links are resolved through xml:base and the address of the feed', () => {
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><entry>
    <title type="html">A &lt;b&gt;bold&lt;/b&gt; move</title><updated>2027-01-12T09:15:00+01:00</updated>
    <link rel="replies" href="comments"/><link href="one"/><summary>a &lt; b</summary></entry></feed>`;
  expect(parse(atom, { url: 'https://a.example/feed' })).toMatchObject([
    { title: 'A bold move', link: 'https://a.example/blog/one', text: 'a < b', published: '2027-01-12T08:15:00.000Z' },
  ]);
});

test('RDF and JSON Feed read like the others', () => {
  const expected = [{ title: 'One', link: 'https://a.example/1', text: 'Hello there' }];
  const rdf = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
    <channel><title>A</title></channel><item rdf:about="https://a.example/1"><title>One</title>
    <description>&lt;p&gt;Hello&lt;/p&gt;there</description></item></rdf:RDF>`;
  const items = [{ id: 1, title: 'One', url: 'https://a.example/1', content_html: '<p>Hello</p>there' }];
  expect(parse(rdf)).toMatchObject(expected);
  expect(parse(JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items }))).toMatchObject(expected);
});

test("the encoding is the byte-order mark's, the server's or the declared one", () => {
  const feed = rss([{ title: 'Café' }]);
  const titles = [
    parse(Buffer.from(`\ufeff${feed}`, 'utf16le')),
    parse(Buffer.from(feed, 'latin1'), { contentType: 'text/xml; charset="ISO-8859-1"' }),
    parse(Buffer.from(feed.replace('UTF-8', 'ISO-8859-1'), 'latin1')),
    parse(feed.replace(/<\?.*\?>/, '')),
  ].map(([{ title }]) => title);
  expect(titles).toEqual(['Café', 'Café', 'Café', 'Café']);
});

test('declared entities are not expanded', () => {
  const [{ title }] = parse(`<!DOCTYPE rss [<!ENTITY big "ha">]>
    <rss version="2.0"><channel><item><title>&big;</title></item></channel></rss>`);
  expect(title).toBe('&big;');
});

test('any titles come back as written, in order', () => {
  const word = fc.oneof(fc.stringMatching(/^[a-zé漢<>"'!?\]]{1,8}$/u), fc.constantFrom('&', '🎺', '<10', ']]>'));
  const title = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(fc.array(title, { maxLength: 5 }), (titles) => {
      expect(parse(rss(titles.map((text) => ({ title: text })))).map((entry) => entry.title)).toEqual(titles);
    }),
    { seed: 1, numRuns: 200 },
  );
});
