import fc from 'fast-check';
import { checkJson, checkXml, readJson } from '#bounds';

test('brackets, commas and escapes inside JSON strings do not count', () => {
  const text = fc.string({ unit: fc.constantFrom('[', '{', ',', '"', '\\', '\n'), maxLength: 300, size: 'max' });
  const property = fc.property(text, text, (key, value) => {
    expect(() => checkJson(JSON.stringify([{ [key]: value }]), 2)).not.toThrow();
    expect(() => checkJson(JSON.stringify([{ [key]: value }, 1]), 2)).toThrow('more than 2 values');
  });
  fc.assert(property, { seed: 1 });
});

test('JSON may be 64 levels deep', () => {
  const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
  expect(() => checkJson(nested(64), 100)).not.toThrow();
  expect(() => checkJson(nested(65), 100)).toThrow('more than 64 levels');
});

test("neither XML's quoted markup nor HTML that is left open counts as depth", () => {
  const deep = '<div>'.repeat(101);
  const items = `<item><![CDATA[${deep}]]><!--${deep}--><a/><span>${'<br>'.repeat(101)}</item>`.repeat(101);
  expect(() => checkXml(`<rss>${items}</rss>`, 20_000)).not.toThrow();
  expect(() => checkXml(deep, 20_000)).toThrow('more than 100 levels');
  expect(() => checkXml('<a b="1" c="2"/>', 2)).toThrow('more than 2 elements and attributes');
});

test("a service's endless answer is cut off", async () => {
  const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) });
  await expect(readJson(new Response(body))).rejects.toThrow('larger than 20 MiB');
});
