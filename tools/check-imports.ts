// Imports run apps → catalog → presets → features, channels and providers → core, through each library's index, with no cycles.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '#config';

const root = process.argv[2] ?? PACKAGE_ROOT;

/** Each may import only those before it. */
const CORE =
  `secrets errors text time config bounds fetching db servers bus channel bots conversations prompts posts models approvals skill http records`.split(
    ' ',
  );
const LAYERS = [
  /^libs\/(?:features|channels|providers)\//,
  /^libs\/presets\//,
  /^libs\/catalog/,
  /^apps\//,
  /^libs\/testkit/,
];
/** The five stages of a message. They reach features only through the hooks that skills declare. */
const STAGES = /^apps\/(?:telegram-ingress|classifier|responder|guardrail|telegram-egress)$/;
const BEYOND_STAGES = /^libs\/(?:features|presets|catalog)/;
const IMPORT = /(?:from|import)\s*\(?'([#.][^']*)'/g;

const unitOf = (path: string) =>
  /^(?:libs\/(?:core|features|channels|providers|presets)|libs|apps)\/[^/]+/.exec(path)?.[0] ?? path;

const folderOf = (alias: string) =>
  alias.replace('#', /\/|^#(?:catalog|testkit)$/.test(alias) ? 'libs/' : 'libs/core/');

function rankOf(unit: string): number {
  // The portal's components run in the browser, so they come first and can import no server code.
  if (unit === 'libs/portal') return -1;
  const core = CORE.indexOf(unit.replace('libs/core/', ''));
  if (core >= 0) return core;
  const layer = LAYERS.findIndex((pattern) => pattern.test(unit));
  if (layer < 0) throw new Error(`${unit} has no place in the import order. Add it to CORE in tools/check-imports.ts.`);
  return CORE.length + layer;
}

function faultIn(from: string, to: string, specifier: string): string | undefined {
  if (from === 'apps/cli' && /^(?:\.\.\/)+[\w-]+\/index\.js$/.test(specifier)) return undefined;
  if (specifier.startsWith('.')) return 'reaches into another folder; use its #alias';
  if (STAGES.test(from) && BEYOND_STAGES.test(to)) return 'brings a feature into a stage; declare a hook on its skill';
  return rankOf(to) > rankOf(from) ? 'imports against the order' : undefined;
}

const faults: string[] = [];
const edges = new Map<string, Set<string>>();
const files = ['apps', 'libs'].flatMap((top) =>
  readdirSync(join(root, top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)),
);

for (const file of files.filter((path) => /(?<!\.test|\.fixture)\.tsx?$/.test(path))) {
  const from = unitOf(file);
  for (const [, specifier = ''] of readFileSync(join(root, file), 'utf8').matchAll(IMPORT)) {
    const to = unitOf(specifier.startsWith('#') ? folderOf(specifier) : join(dirname(file), specifier));
    if (to === from) continue;
    edges.set(from, (edges.get(from) ?? new Set<string>()).add(to));
    const fault = faultIn(from, to, specifier);
    if (fault) faults.push(`${file}: '${specifier}' ${fault}.`);
  }
}

for (const [unit, direct] of edges) {
  const reached = new Set(direct);
  for (const step of reached) for (const next of edges.get(step) ?? []) reached.add(next);
  if (reached.has(unit)) faults.push(`${unit} is part of an import cycle.`);
}

if (faults.length > 0) {
  console.error(faults.join('\n'));
  process.exitCode = 1;
}
