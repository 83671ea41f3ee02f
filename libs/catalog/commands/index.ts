import type { Command } from 'commander';
import { calendarCommands } from '#features/calendar/cli';
import { feedCommands } from '#features/feeds/cli';

/** The features' own `fleet` commands. They are listed apart from the skills, so that `fleet --help` loads no skill. */
export const COMMANDS: ((program: Command) => void)[] = [feedCommands, calendarCommands];
