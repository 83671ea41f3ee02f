import type { Command } from 'commander';

export function feedCommands(program: Command): void {
  program
    .command('feeds')
    .description('work with RSS, Atom, RDF and JSON feeds')
    .command('check')
    .description("list a feed's items, as the fleet reads them")
    .argument('<url or file>')
    .option('--json', 'report as JSON')
    .action(async (source: string, options: { json?: boolean }) =>
      (await import('./check.js')).checkFeed(source, options),
    );
}
