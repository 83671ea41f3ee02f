import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readYaml } from '#config';

const folder = mkdtempSync(join(tmpdir(), 'yaml-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text) {
  writeFileSync(join(folder, 'file.yaml'), text);
  return readYaml(join(folder, 'file.yaml'));
}

test.each([
  ['65 levels', '['.repeat(65) + ']'.repeat(65), 'more than 64 levels'],
  ['5,000 levels', '['.repeat(5000) + ']'.repeat(5000), 'more than 64 levels'],
  ['an alias that holds itself', 'a: &a\n  b: *a\n', 'more than 64 levels'],
  ['400,000 values', `[${'a,'.repeat(400_000)}]`, 'more than 200,000'],
])('YAML with %s is refused', (_, text, reason) => expect(() => read(text)).toThrow(reason));

test('a list of as many feeds as the fleet watches is read', () => {
  expect(read('feeds:\n' + '  - url: https://a.example/feed\n    title: A feed\n'.repeat(10_000)).feeds).toHaveLength(
    10_000,
  );
});
