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
  ['20270112T091500Z', '2027-01-12T09:15:00.000Z'],
  ['12.01.2027 09:15', '2027-01-12T09:15:00.000Z'],
  ['13/02/2027 10:00', '2027-02-13T10:00:00.000Z'],
  ['02/13/2027 10:00', '2027-02-13T10:00:00.000Z'],
  ['2027年1月12日 09:15', '2027-01-12T09:15:00.000Z'],
  ['Tue, 12 Jan 2027 09:15:00 America/New_York', '2027-01-12T14:15:00.000Z'],
  ['01/02/2027', null],
  ['yesterday at 10', null],
  ['0000-00-00', null],
])('the date %s is %s', (written, expected) => {
  expect(readDate(written)).toBe(expected);
});

test.each([
  ['Tickets &lt;10 left &amp; falling', 'Tickets <10 left & falling'],
  ['The &lt;audio&gt; tag', 'The <audio> tag'],
  ['<![CDATA[It&#8217;s <i>live</i>]]>', 'It’s live'],
  ['music&amp;regions, Q&amp;notes', 'music&regions, Q&notes'],
  ['<![CDATA[Vec<T> and <div></div> in <em>Rust</em>]]>', 'Vec<T> and <div></div> in Rust'],
  ['\n  R&B\tnight ', 'R&B night'],
])('the title %j reads %j', (written, title) => {
  expect(item(`<title>${written}</title>`).title).toBe(title);
});

test('a link is a web address or nothing', () => {
  expect(item('<title>A</title><link>javascript:alert(1)</link>').link).toBeNull();
  expect(item('<guid>https://a.example/1</guid>').link).toBe('https://a.example/1');
  expect(item('<guid isPermaLink="false">https://a.example/1</guid>').link).toBeNull();
});

test('a link, date or text that cannot be used gives way to the next', () => {
  const written = `<link>about:blank</link><guid>https://a.example/1</guid><pubDate>soon</pubDate><dc:date>2027-01-12</dc:date>
    <description><![CDATA[<img src="x">]]></description><content:encoded>Body</content:encoded>`;
  expect(item(written)).toMatchObject({
    link: 'https://a.example/1',
    published: '2027-01-12T00:00:00.000Z',
    text: 'Body',
  });
});

test("RDF items come in the document's order, whatever its table of contents says", () => {
  const items = ['a', 'b', 'c'].map((name) => `<item rdf:about="urn:${name}"><title>${name}</title></item>`);
  const rdf = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
    <channel><title>A</title><items><rdf:Seq><rdf:li rdf:resource="urn:b"/><rdf:li rdf:resource="urn:a"/></rdf:Seq></items>
    </channel>${items.join('')}</rdf:RDF>`;
  expect(parse(rdf).map(({ title }) => title)).toEqual(['a', 'b', 'c']);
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
    parse(feed.replace('</item>', '<description><![CDATA[<p><meta charset="latin1">]]></description></item>')),
  ].map(([{ title }]) => title);
  expect(titles).toEqual(Array(5).fill('Café'));
});

test('any text is a valid date or none', () => {
  const part = fc.constantFrom(
    'Tue,',
    '12',
    '31',
    'Feb',
    'Okt',
    '2027',
    '0000',
    '25:61',
    '09:15',
    '+9999',
    'Mars/Base',
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 6 }), fc.constantFrom(' ', '-', '/', '.'), (parts, joint) => {
      const date = readDate(parts.join(joint));
      expect(date).toBe(date && new Date(date).toISOString());
    }),
    { seed: 1, numRuns: 200 },
  );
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
