import { z } from 'zod';
import { ConfigError } from '#errors';
import { meantName } from './spelling.js';
import { readYaml } from './yaml-file.js';

/** An object schema that refuses unknown keys, and suggests the key that was probably meant. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const advise = (key: string) => {
    const meant = meantName(key, known);
    return `${key} is no setting. ${meant ? `Rename it to ${meant}` : `Choose from ${known.join(', ')}`}`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(advise).join('. ') : undefined),
  });
}

/** A number may be in quotes, and a choice in any letter case. */
const numeric = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value), schema);
const choice = <const Word extends string>(...words: Word[]) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.toLowerCase() : value),
    z.enum(words, `must be one of ${words.join(', ')}`),
  );

const count = (fallback: number) => numeric(z.int().min(1)).default(fallback);
const rate = (max: number, minutes: number) =>
  section({ max: count(max), minutes: numeric(z.number().positive()).default(minutes) }).prefault({});
const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');

const Escalation = section({
  topic: z.string().regex(/^[a-z][\w-]*$/, 'must be one lower-case word'),
  about: z.string('must say what the topic covers').min(1),
  contact: z.coerce
    .string()
    .regex(/^(?:owner|@\w{4,32}|[1-9]\d*)$/, 'must be owner, a quoted "@handle" or a numeric id')
    .default('owner'),
  /** This bot takes the question over if it is in the group. Otherwise the contact is mentioned. */
  bot: z.string().optional(),
});
export type Escalation = z.output<typeof Escalation>;

const Triggers = section({
  /** Who gets persona replies. */
  chat: choice('members', 'owner', 'nobody').default('members'),
  skills: z.array(z.string(), 'must be a list, such as [board, schedule]').default([]),
  triggers: section({
    mentions: flag.default(true),
    replies: flag.default(true),
    dms: flag.default(true),
  }).prefault({}),
  tiers: section({ reply: choice('fast', 'voice', 'deep').default('voice') }).prefault({}),
  thresholds: section({
    suspicion: numeric(z.number().min(0).max(1)).default(0.7),
    tone: numeric(z.number().min(0).max(10)).default(7),
  }).prefault({}),
  limits: section({
    replies: rate(3, 5),
    commands: rate(20, 1),
    member_share: numeric(z.number().positive().max(1)).default(0.2),
    max_age_minutes: count(15),
    history_turns: numeric(z.int().min(0).max(50)).default(8),
    tool_rounds: count(5),
  }).prefault({}),
  breaker: section({ rejections: count(5), hours: count(24), per_member: count(2) }).prefault({}),
  approve_every_post: flag.default(false),
  escalation: z.array(Escalation).default([]),
  /** By skill name. Each skill validates its own. */
  options: z.record(z.string(), z.unknown()).default({}),
});
export type Triggers = z.output<typeof Triggers>;

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Maps merge key by key, lists replace, and a key with nothing after it changes nothing. */
function overlay(base: unknown, change: unknown): unknown {
  if (!isMap(change)) return change ?? base;
  const merged = { ...(isMap(base) ? base : {}) };
  for (const [key, value] of Object.entries(change)) merged[key] = overlay(merged[key], value);
  return merged;
}

export function describeIssues(path: string, error: z.ZodError, prefix: string[] = []): string {
  return error.issues
    .map((issue) => `${path}: ${[...prefix, ...issue.path].join('.') || 'top level'}: ${issue.message}.`)
    .join('\n');
}

/** The operator's file changes only the keys that it names in the shipped one. */
export function readTriggers(shippedPath: string, ownPath: string): Triggers {
  const parsed = Triggers.safeParse(overlay(readYaml(shippedPath), readYaml(ownPath)) ?? {});
  if (!parsed.success) throw new ConfigError(describeIssues(ownPath, parsed.error));
  return parsed.data;
}
