import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { field } from '#config';

/** A setting that names a repository, as `owner/name` or by the address that a browser or `git clone` shows. */
export const repoName = z
  .string()
  .transform((value) =>
    value.replace(/^(?:https?:\/\/[^/]+\/|git@[^:]+:|github\.com\/)/, '').replace(/(?:\.git)?\/?$/, ''),
  )
  .pipe(z.string().regex(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'must look like owner/name'));

const privateKey = z.string().transform((value, context) => {
  try {
    const pem = value.includes('-----BEGIN') ? value.replaceAll(String.raw`\n`, '\n') : readFileSync(value);
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    context.addIssue("must be the full path of the App's .pem file, or that file's text in double quotes");
    return z.NEVER;
  }
});

const author = z.string().transform((value, context) => {
  const [, name, email] = /^([^<>\n]*[\p{L}\p{N}][^<>\n]*)<\s*([^<>\s@]+@[^<>\s@]+)\s*>$/u.exec(value.trim()) ?? [];
  if (name && email) return { name: name.trim(), email };
  context.addIssue('must look like Ada Lovelace <ada@example.com>');
  return z.NEVER;
});
export type Author = z.output<typeof author>;

export const GITHUB_SETTINGS = {
  GITHUB_API_URL: field.httpUrl.default('https://api.github.com'),
  GITHUB_TOKEN: field.text.optional(),
  GITHUB_APP_ID: field.text.optional(),
  GITHUB_APP_PRIVATE_KEY: privateKey.optional(),
  GITHUB_COMMIT_AUTHOR: author.optional(),
};
