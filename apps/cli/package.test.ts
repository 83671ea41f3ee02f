import { execFileSync } from 'node:child_process';
import { PACKAGE_ROOT } from '#config';

test('the package holds the command, both web pages, the bots and the migrations, and nothing of the tests', () => {
  const listing = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: PACKAGE_ROOT });
  const paths = JSON.parse(listing)[0].files.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining([
      'dist/bin/fleet.js',
      'dist/apps/admin/public/index.html',
      'dist/apps/bonfire-gateway/public/index.html',
      'bots/zoe/persona.md',
      'prisma/migrations/20270104000000_core/migration.sql',
    ]),
  );
  expect(paths.filter((path) => /testkit|\.test\./.test(path))).toEqual([]);
});
