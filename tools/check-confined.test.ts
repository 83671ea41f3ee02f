import { checkProject } from './sample-project.js';

const ELSEWHERE = 'libs/features/wishes/wishes.ts';
const HOMES = {
  '@anthropic-ai/sdk': 'libs/providers/anthropic',
  '@anthropic-ai/claude-agent-sdk': 'libs/features/coding',
  '@farcaster/miniapp-sdk': 'apps/bonfire-gateway',
  '@grammyjs/types': 'libs/channels/telegram',
  '@modelcontextprotocol/server': 'apps/bonfire-gateway',
  '@octokit/core': 'libs/features/github',
  '@prisma/client': 'libs/core/db',
  bullmq: 'libs/core/bus',
  grammy: 'libs/channels/telegram',
  imapflow: 'libs/features/feeds',
  ioredis: 'libs/core/bus',
  octokit: 'libs/features/github',
  pg: 'libs/core/db',
  pino: 'libs/core/config',
  undici: 'libs/core/fetching',
};

/** Checks a project that holds these files, and returns the place of each fault. */
function faultsIn(files: Record<string, string>) {
  const { status, faults } = checkProject('check-confined', { 'apps/index.ts': '', 'libs/index.ts': '', ...files });
  expect(status).toBe(faults.length > 0 ? 1 : 0);
  return faults.flatMap((fault) => fault.match(/^.+?:\d+/) ?? []).toSorted();
}

const everyLine = (path: string, lines: string[]) => lines.map((_, index) => `${path}:${index + 1}`).toSorted();

test("each vendor's package is refused outside its folder, and allowed inside it", () => {
  const imports = Object.keys(HOMES).map((name) => `import vendor from '${name}';`);
  const atHome = Object.values(HOMES).map((folder, index) => [`${folder}/${index}.ts`, imports[index]]);
  const files = { ...Object.fromEntries(atHome), [ELSEWHERE]: imports.join('\n') };
  expect(faultsIn(files)).toEqual(everyLine(ELSEWHERE, imports));
});

test('every way of importing counts, also in a folder whose name only starts like the right one', () => {
  const path = 'libs/channels/telegram-two/index.ts';
  const lines = [
    "import type { Update } from 'grammy/types';",
    'export * from "grammy";',
    "import 'grammy';",
    'const { Api } = await import(`grammy`);',
    "type Api = import('grammy').Api;",
    "const grammy = require('grammy');",
  ];
  expect(faultsIn({ [path]: lines.join('\n') })).toEqual(everyLine(path, lines));
});

test("The ZAO's names are refused in code, comments and pages, and allowed in its preset", () => {
  const lines = ["bot === 'zoe'", '// The ZAO', 'viaZabal()', '<p>WaveWarZ</p>', 'MAGNETIQ', "'[DEVZ]'", "'zao-stock'"];
  const page = 'libs/features/wishes/web/view.tsx';
  const files = { [page]: lines.join('\n'), 'libs/presets/zao/preset.ts': lines.join('\n') };
  expect(faultsIn(files)).toEqual(everyLine(page, lines));
});

test("tests, the test kit, other packages and the product's own names pass", () => {
  const both = "import { Api } from 'grammy'; say('zoe');";
  const files = {
    'libs/features/wishes/wishes.test.ts': both,
    'libs/testkit/fleet.ts': both,
    [ELSEWHERE]: "import 'pgvector'; say('zao-fleet', 'devz-dispatcher', DEVZ_REPO);",
  };
  expect(faultsIn(files)).toEqual([]);
});
