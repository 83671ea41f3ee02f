import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { PACKAGE_ROOT } from '#config';
import { TestFleet } from '#testkit';
import { checkArchive, readArchive, writeArchive } from './archive.js';

const MIB = 2 ** 20;
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=300' };

let fleet;
beforeAll(async () => {
  fleet = await new TestFleet().prepare();
});
afterAll(() => fleet.close());

/** Gzip members in a row unpack as one text. */
const repeated = (text, mib) => Array(mib).fill(gzipSync(Buffer.alloc(MIB, text)));

test.each([
  ['a huge line', repeated('a', 200), 'more than 64 MiB'],
  [
    'a line of millions of values',
    [gzipSync('['), ...repeated('{}, ', 40), gzipSync('{}]\n')],
    'more than 200000 values',
  ],
  ['a decompression bomb', repeated('a\n', 4000), 'more than 256 MiB'],
])(
  '%s is refused under a small heap',
  async (_, members, limit) => {
    const file = fleet.write('data/bad.fleet-backup', Buffer.concat(members));

    expect(await fleet.cli(['restore', file], SMALL_HEAP)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(limit),
    });
  },
  120_000,
);

test('a backup of very repetitive data is not taken for a bomb', async () => {
  const path = join(fleet.home, 'data/zeros.fleet-backup');
  const entry = { kind: 'file', path: 'zeros', base64: 'A'.repeat(20 * MIB) };
  await writeArchive(path, Array(13).fill(entry));

  await expect(checkArchive(path)).resolves.toBeUndefined();
}, 120_000);

test('a row that is longer than a line may be comes back whole', async () => {
  const file = join(fleet.home, 'backups/wide.fleet-backup');
  const digest = () => fleet.db.$queryRaw`SELECT md5(text) FROM "WebsiteItem"`;
  await fleet.cli(['token']);
  await fleet.db.websiteItem.deleteMany();
  await fleet.db
    .$executeRaw`INSERT INTO "WebsiteItem" (digest, text) VALUES ('wide', repeat('🎺 trumpet "call" ', 3300000)), ('narrow', 'a')`;
  const before = await digest();
  await fleet.leaveDatabase();

  expect(await fleet.cli(['backup', file])).toMatchObject({ code: 0 });
  expect(await fleet.cli(['restore', file, '--force'], SMALL_HEAP)).toMatchObject({ code: 0 });
  expect(await digest()).toEqual(expect.arrayContaining(before));
}, 180_000);

test('a line of 500 wide rows, as release 0.1.0 wrote them, comes back whole under a small heap', async () => {
  const file = join(fleet.home, 'backups/old.fleet-backup');
  const text = `🎺 "${randomBytes(30).toString('hex')}"\n`.repeat(2500);
  const rows = Array.from({ length: 500 }, (_, index) => [`wide ${index}`, text]);
  async function* entries() {
    for await (const entry of readArchive(join(PACKAGE_ROOT, 'libs/testkit/releases/0.1.0.fleet-backup'))) {
      if (entry.kind === 'end') yield { kind: 'rows', table: 'WebsiteItem', columns: ['digest', 'text'], rows };
      if (entry.kind !== 'file' && entry.table !== 'WebsiteItem') yield entry;
    }
  }
  await writeArchive(file, entries());
  await fleet.leaveDatabase();

  expect(await fleet.cli(['restore', file, '--force'], SMALL_HEAP)).toMatchObject({ code: 0, stderr: '' });
  expect(await fleet.db.websiteItem.count({ where: { text } })).toBe(500);
}, 180_000);
