import { parse } from 'dotenv';
import { z } from 'zod';
import { ConfigError } from '#errors';
import { rememberSecret } from '#secrets';
import { readTextFile } from './text-file.js';

export type Env = Record<string, string>;

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD)$/;

/** One setting as dotenv reads it. A quoted value may span lines. */
const ASSIGNMENT =
  /^[^\S\n]*(?:export +)?([\w.-]+)(?:[^\S\n]*=|: )[^\S\n]*(?:"[^"]*"|'[^']*'|`[^`]*`|[^#\n]*?)(?=[^\S\n]*(?:#|$))/gm;

/** An empty value counts as unset. */
export function withoutBlanks(env: Record<string, string | undefined>): Env {
  return Object.fromEntries(
    Object.entries(env).flatMap(([key, value]) => (value?.trim() ? [[key, value.trim()]] : [])),
  );
}

/** Explains why dotenv would misread an assignment, if it would. `next` is the character after the assignment. */
function misreading(assignment: string, next = ''): string | undefined {
  if (/^[^=]*=\s*[“‘„«]/.test(assignment)) return 'has curly quotes. Use straight ones';
  const isCut = next === '#' && !/[\s"'`]$/.test(assignment);
  return isCut ? 'would be cut off at its #. Put the value in quotes, or a space before the comment' : undefined;
}

export function readEnvFile(path: string): Env {
  const text = readTextFile(path) ?? '';
  for (const { 0: assignment, 1: key, index } of text.matchAll(ASSIGNMENT)) {
    const fault = misreading(assignment, text[index + assignment.length]);
    if (fault) throw new ConfigError(`${path}: ${key} ${fault}.`);
  }
  return withoutBlanks(parse(text));
}

/** The text of a `.env` with these settings changed, and every other line and comment as it was. */
export function withSettings(text: string, changes: Env): string {
  const line = (key: string, value = '') => {
    const quote = /^[\w:/@.,=+-]*$/.test(value) ? '' : (["'", '`'].find((mark) => !value.includes(mark)) ?? '"');
    return `${key}=${quote}${value}${quote}`;
  };
  const missing = new Set(Object.keys(changes));
  const changed = text.replace(ASSIGNMENT, (assignment, key: string) => {
    missing.delete(key);
    return Object.hasOwn(changes, key) ? line(key, changes[key]) : assignment;
  });
  return changed.replace(/(?<=[^\n])$/, '\n') + [...missing].map((key) => `${line(key, changes[key])}\n`).join('');
}

/**
 * Warnings about lines that dotenv silently ignores or misreads. `problemWith` returns what is wrong with a key, if anything.
 */
export function envFileWarnings(path: string, problemWith: (key: string) => string | undefined): string[] {
  const text = readTextFile(path) ?? '';
  const keys = [...text.matchAll(ASSIGNMENT)].map(([, key]) => key);
  const strayLines = text
    .replace(ASSIGNMENT, (assignment) => assignment.replace(/[^\n]/g, ''))
    .split('\n')
    .flatMap((line, index) => (/^\s*[^\s#]/.test(line) ? [index + 1] : []));
  const warnings = [
    strayLines.length > 0 &&
      `line ${strayLines.slice(0, 5).join(', ')} is ignored. Write KEY=value, or begin a comment with #`,
    ...Object.keys(readEnvFile(path)).map((key) =>
      keys.indexOf(key) === keys.lastIndexOf(key)
        ? problemWith(key)
        : `${key} is set twice, and the last counts. Remove one`,
    ),
  ];
  return warnings.flatMap((warning) => (warning ? [`${path}: ${warning}.`] : []));
}

/** Validates settings. `origin` says where a key was set, for the error message. */
export function parseEnv<Shape extends z.ZodRawShape>(
  shape: Shape,
  env: Env,
  origin: (key: string) => string,
): z.output<z.ZodObject<Shape>> {
  for (const key of Object.keys(shape)) if (SECRET_NAME.test(key)) rememberSecret(env[key]);
  const parsed = z.object(shape).safeParse(env);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    return `${origin(key)}: ${key} ${message}.`;
  });
  throw new ConfigError([...new Set(lines)].join('\n'));
}
