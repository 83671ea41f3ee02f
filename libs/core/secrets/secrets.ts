import { createHash, timingSafeEqual } from 'node:crypto';
import { SECRET_PATTERNS } from './patterns.js';

/** Shorter values would match ordinary words. */
const SHORTEST_KNOWN_SECRET = 12;
const OWN_SECRET = 'fleet secret';

const known = new Set<string>();

/** Registers one of the fleet's own secrets, so that it is found even if no pattern matches it. */
export function rememberSecret(value: string | undefined): void {
  if (value && value.length >= SHORTEST_KNOWN_SECRET) known.add(value);
}

/** The kind of the first secret in the text. It never returns the secret itself. */
export function findSecret(text: string): string | undefined {
  const shaped = SECRET_PATTERNS.find(({ pattern }) => text.search(pattern) >= 0);
  return shaped?.kind ?? ([...known].some((secret) => text.includes(secret)) ? OWN_SECRET : undefined);
}

export function redactSecrets(text: string): string {
  let clean = text;
  for (const { kind, pattern } of SECRET_PATTERNS) clean = clean.replace(pattern, `[${kind} removed]`);
  for (const secret of known) clean = clean.replaceAll(secret, `[${OWN_SECRET} removed]`);
  return clean;
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Compares in constant time, whatever the lengths. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}
