// Vendors' packages and The ZAO's names stay in their own folders, so that the rest of the code works without them.
// The linter's `no-restricted-imports` would need the whole list again for each folder, and cannot see names.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';

/** For each package, or scope of packages, the folders that may import it. */
const PACKAGES: Record<string, string[]> = {
  '@anthropic-ai/sdk': ['libs/providers/anthropic'],
  '@anthropic-ai/claude-agent-sdk': ['libs/features/coding'],
  '@farcaster': ['apps/bonfire-gateway'],
  '@grammyjs': ['libs/channels/telegram'],
  '@modelcontextprotocol': ['apps/bonfire-gateway'],
  '@octokit': ['libs/features/github'],
  '@prisma': ['libs/core/db'],
  bullmq: ['libs/core/bus'],
  grammy: ['libs/channels/telegram'],
  imapflow: ['libs/features/feeds'],
  ioredis: ['libs/core/bus', 'libs/core/servers'],
  octokit: ['libs/features/github'],
  pg: ['libs/core/db', 'libs/core/servers', 'libs/features/backups'],
  pino: ['libs/core/config'],
  undici: ['libs/core/fetching'],
};

interface Rule {
  pattern: RegExp;
  folders: string[];
  fault(found: string): string;
}

const RULES: Rule[] = [
  ...Object.entries(PACKAGES).map(([name, folders]) => ({
    pattern: new RegExp(String.raw`\b(?:from|import|require)\s*\(?\s*['"\x60]${name}['"\x60/]`, 'g'),
    folders,
    fault: () => `imports ${name}, which only ${folders.join(' and ')} may use.`,
  })),
  {
    // The product (zao-fleet), a service (devz-dispatcher) and the settings (DEVZ_*) keep their names.
    pattern: /zao(?!-fleet)|zoe|zabal|wavewarz|magnetiq|devz(?!_|-?dispatcher)/gi,
    folders: ['libs/presets/zao', 'libs/catalog'],
    fault: (found) => `"${found}" is one of The ZAO's names. Declare a PresetSection, and set it in libs/presets/zao.`,
  },
];

const SOURCE = /\.(?:[cm]?[jt]s|tsx|css|html)$/;
const UNCHECKED = /\.(?:test|fixture)\.ts$|^libs\/testkit\/|\bgenerated\b/;

const root = process.argv[2] ?? PACKAGE_ROOT;
const files = ['apps', 'libs']
  .flatMap((top) => readdirSync(join(root, top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)))
  .filter((file) => SOURCE.test(file) && !UNCHECKED.test(file));

const faults = files.flatMap((file) => {
  const text = readFileSync(join(root, file), 'utf8');
  const lineAt = (index: number) => text.slice(0, index).split('\n').length;
  return RULES.filter(({ folders }) => !folders.some((folder) => file.startsWith(`${folder}/`))).flatMap((rule) =>
    [...text.matchAll(rule.pattern)].map((match) => `${file}:${lineAt(match.index)}: ${rule.fault(match[0])}`),
  );
});

if (faults.length > 0) {
  console.error(faults.join('\n'));
  process.exitCode = 1;
}
