// Writes the command tables at the end of docs/bots.md. With --check, it fails if they are out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { Bots } from '#bots';
import { PACKAGE_ROOT } from '#config';
import { type Access, type Hosted, Skills, usageOf } from '#skill';
import { withDeclarations } from './declarations.js';

const PAGE = join(PACKAGE_ROOT, 'docs/bots.md');
const MARK = ' declarations. -->\n';
const PLACES = { team: 'in a team group', group: 'in a group', dm: 'in a DM' };

function whoMay({ role, chat }: Access): string {
  return [role === 'deputy' ? 'owner or deputy' : (role ?? 'anyone'), chat && PLACES[chat]].filter(Boolean).join(', ');
}

function section(title: string, hosted: Hosted[]): string {
  const rows = hosted
    .filter(({ operation }) => operation.command)
    .map(({ operation }) => [`\`${usageOf(operation)}\``, operation.description, whoMay(operation.access)])
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`);
  return rows.length > 0 ? [`### ${title}\n`, '| Command | Does | Who |', '|---|---|---|', ...rows, ''].join('\n') : '';
}

const tables = await withDeclarations((core) => {
  const skills = core.get(Skills);
  const own = core.get(Bots).all.map((bot) =>
    section(
      bot.name,
      skills.operationsOf(bot).filter(({ skill }) => !skill.everyBot),
    ),
  );
  return [
    section(
      'Every bot',
      skills.all.filter(({ skill }) => skill.everyBot),
    ),
    ...own,
  ].join('\n');
});

const page = readFileSync(PAGE, 'utf8');
const written = await format(`${page.slice(0, page.indexOf(MARK))}${MARK}\n${tables}`, {
  ...(await resolveConfig(PAGE)),
  filepath: PAGE,
});
if (!process.argv.includes('--check')) writeFileSync(PAGE, written);
else if (written !== page) {
  console.error('The commands in docs/bots.md are out of date. Run "npm run docs".');
  process.exitCode = 1;
}
