// Follows docs/skills.md in a copy of the project, and runs the tests that the page shows.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '#config';

const COPIED = 'apps libs tools bots prisma package.json tsconfig.json rolldown.config.mjs jest.config.mjs'.split(' ');
/** A code block whose sentence ends with the path to save it at. */
const FILE = /`([\w/.-]+\.(?:ts|prisma))`:\n\n```\w+\n(.*?)```/gs;

const copy = mkdtempSync(join(tmpdir(), 'skills-page-'));
afterAll(() => rmSync(copy, { recursive: true }));

function write(path, text) {
  mkdirSync(dirname(join(copy, path)), { recursive: true });
  writeFileSync(join(copy, path), text);
}

function listInCatalog(skill, folder) {
  const catalog = readFileSync(join(copy, 'libs/catalog/index.ts'), 'utf8');
  const listed = catalog.replace(/const CATALOG\b.*= \[/, `$&${skill}, `);
  write('libs/catalog/index.ts', `import { ${skill} } from '#features/${folder}';\n${listed}`);
}

async function run(command) {
  const env = { PATH: `${copy}/node_modules/.bin:${process.env.PATH}`, HOME: copy };
  const { stdout, stderr } = await promisify(execFile)('sh', ['-c', command], { cwd: copy, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}

test('the examples build, keep the rules on imports, and pass their own tests', async () => {
  for (const path of COPIED) cpSync(join(PACKAGE_ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(copy, 'node_modules'));
  const page = readFileSync(join(PACKAGE_ROOT, 'docs/skills.md'), 'utf8');
  const files = [...page.matchAll(FILE)];
  expect(files).toHaveLength(page.match(/^```(?:ts|prisma)$/gm).length);
  for (const [, path, code] of files) write(path, code);
  listInCatalog('WishesSkill', 'wishes');
  listInCatalog('VolunteersSkill', 'volunteers');

  // `npm run build`, without the web pages.
  await run('node tools/generate-client.mjs && tsc && rolldown -c');
  await run('npm run -s migration -- examples');
  await run('node dist/tools/check-imports.js');
  expect(await run('npm run -s jest -- -i wishes volunteers')).toMatch(/Tests: +2 passed, 2 total/);
}, 300_000);
