import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Settings } from '#config';
import { Outage, Refusal } from '#errors';
import { GitHub, repoName, type Repository } from '#features/github';
import { type Content, slotsFrom } from '#posts';
import { redactSecrets } from '#secrets';
import { chatOf, defineOperation, type Operation } from '#skill';
import { clip } from '#text';

const SHOWN = 15;
const LISTED_FILES = 50;
const PAGE_CHARACTERS = 3500;

export const CodeRepositoryOptions = z.strictObject({
  label: z.string().min(1).default('wavewarz'),
  /** The files and folders that members may read. The rest of the repository stays private. */
  rule_files: z
    .array(
      z
        .string()
        .transform((path) => path.replace(/^\.?\/+|\/+$/g, ''))
        .pipe(z.string().min(1)),
    )
    .default([]),
});

/** Reads the open pull requests and the rules from WaveWarZ's code repository. */
@Injectable()
export class CodeRepository {
  private readonly name: string | undefined;

  constructor(
    settings: Settings,
    private readonly github: GitHub,
  ) {
    const env = settings.section({ WAVEWARZ_REPO: repoName.optional(), DEVZ_REPO: repoName.optional() });
    this.name = env.WAVEWARZ_REPO ?? env.DEVZ_REPO;
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'battles.pulls',
      description: 'List the open pull requests',
      input: z.object({}),
      access: {},
      tool: true,
      command: { name: 'prs', aliases: ['shipping'] },
      run: (_, caller) => {
        const { label } = chatOf(caller).bot.options('battles', CodeRepositoryOptions);
        return this.ask((repository) => listPulls(repository, label));
      },
      render: (listing) => listing,
    }),
    defineOperation({
      name: 'battles.rules',
      description: 'Read the battle rules',
      input: z.object({
        file: z.string().max(300).default('').describe('omit to list the files'),
        page: z.int().min(1).default(1),
      }),
      access: {},
      source: 'trusted',
      tool: true,
      command: {
        name: 'rules',
        usage: '[file] [page]',
        parse: (args) => {
          const [, file, page = '1'] = /^(.*?)(?:(?:^|\s+)(\d{1,4}))?$/s.exec(args) ?? [];
          return { file, page: Number(page) };
        },
      },
      run: ({ file, page }, caller) => {
        const { rule_files: allowed } = chatOf(caller).bot.options('battles', CodeRepositoryOptions);
        if (allowed.length === 0)
          throw new Refusal('The owner has named no rule files under options.battles.rule_files.', 'unavailable');
        return this.ask((repository) => readRules(repository, allowed, file, page));
      },
    }),
  ];

  /** Turns a GitHub outage into a refusal, so that the chat gets an answer at once. */
  private async ask<Answer>(question: (repository: Repository) => Promise<Answer>): Promise<Answer> {
    try {
      return await question(this.github.repository('WAVEWARZ_REPO', this.name));
    } catch (error) {
      throw error instanceof Outage
        ? new Refusal("I can't reach GitHub just now. Try again soon.", 'unavailable')
        : error;
    }
  }
}

async function listPulls(repository: Repository, label: string): Promise<Content> {
  const pulls = await repository.pulls.listOpen(label);
  const shown = pulls.slice(0, SHOWN).map((pull) => ({ ...pull, title: clip(redactSecrets(pull.title), 120) }));
  const lines = shown.map(
    ({ number, title, isDraft, url }) => `#${number} ${title}${isDraft ? ' (draft)' : ''}\n${url}`,
  );
  if (pulls.length > SHOWN) lines.push(`…and ${pulls.length - SHOWN} more.`);
  const titles = shown.map(({ title }) => title);
  return {
    text: lines.join('\n') || `No open pull request is labelled ${label}.`,
    source: 'code',
    // Anyone can open a pull request, and choose its title.
    slots: slotsFrom('outside', ...titles),
    quotations: titles,
  };
}

/** The file is chosen from GitHub's listing of the allowed paths, so a typed path cannot reach any other file. */
async function readRules(repository: Repository, allowed: string[], typed: string, page: number): Promise<string> {
  const paths = (await Promise.all(allowed.map((path) => filesAt(repository, path)))).flat();
  const matching = paths.includes(typed)
    ? [typed]
    : paths.filter((path) => path.toLowerCase().includes(typed.toLowerCase()));
  const [path, another] = matching;
  if (!path) throw new Refusal(`I have no such rule file. I can read: ${allowed.join(', ')}.`, 'not_found');
  if (another) return ['The rule files:', ...matching.slice(0, LISTED_FILES)].join('\n');

  const text = await repository.readFile(path);
  if (text === undefined) throw new Refusal(`The repository has no file ${path}.`, 'not_found');
  // Redact before splitting into pages, because half of a secret is no longer recognised.
  const safe = redactSecrets(text);
  const pages = Math.max(1, Math.ceil(safe.length / PAGE_CHARACTERS));
  if (page > pages) throw new Refusal(`${path} ends at page ${pages}.`, 'not_found');
  const heading = pages > 1 ? `${path}, page ${page} of ${pages}` : path;
  return `${heading}:\n${safe.slice((page - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS)}`;
}

async function filesAt(repository: Repository, path: string): Promise<string[]> {
  if (/[^/]\.\w+$/.test(path)) return [path];
  const entries = await repository.listFolder(path, { recursive: true });
  return entries.length === 0 ? [path] : entries.filter(({ type }) => type === 'file').map((entry) => entry.path);
}
