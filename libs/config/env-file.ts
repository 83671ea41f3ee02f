import { parse } from 'dotenv';
import { z } from 'zod';
import { rememberSecret } from '#secrets';
import { ConfigError } from './errors.js';
import { readTextFile } from './text-file.js';

export type Env = Record<string, string>;

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD)$/;

/** An empty value counts as unset. */
export function withoutBlanks(env: Record<string, string | undefined>): Env {
  return Object.fromEntries(
    Object.entries(env).flatMap(([key, value]) => (value?.trim() ? [[key, value.trim()]] : [])),
  );
}

export function readEnvFile(path: string): Env {
  return withoutBlanks(parse(readTextFile(path) ?? ''));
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
