import type { Command } from 'commander';

export function calendarCommands(program: Command): void {
  program
    .command('calendar')
    .description('work with iCal calendars')
    .command('check')
    .description("list a calendar's occurrences, as the fleet reads them")
    .argument('<url or file>')
    .option('--from <date>', 'by default, today')
    .option('--to <date>', 'not included; by default, 30 days on')
    .option('--json', 'report as JSON')
    .action(async (source: string, flags: { from?: string; to?: string; json?: boolean }) =>
      (await import('./check.js')).checkCalendar(source, flags),
    );
}
