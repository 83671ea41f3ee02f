import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Refusal } from '#config';
import { Db, type ResearchRun } from '#db';
import type { Repository } from '#github';
import { type Document, FOLDER, headingOf, pathOf, readPath } from './documents.js';
import { ResearchSettings } from './settings.js';

const REQUESTS_AT_ONCE = 6;
/** Older pull requests are passed over when looking for numbers that people have taken. */
const NEWEST_PULLS = 50;

/** The past documents: those in the repository and in our open pull requests, or else those that were attached. */
@Injectable()
export class Library {
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE);

  constructor(
    private readonly db: Db,
    private readonly settings: ResearchSettings,
  ) {}

  async documents(repo: string | null): Promise<Document[]> {
    const repository = this.settings.repository(repo);
    const ours = await this.unmerged(repo);
    const all = [...(repository ? await this.merged(repository) : []), ...ours];
    return [...new Map(all.map((document) => [document.path, document])).values()];
  }

  /** A document as it stands, and the branch of the open pull request that holds it, if one does. */
  async read(repo: string | null, path: string): Promise<{ text?: string; branch?: string }> {
    const ours = (await this.unmerged(repo)).findLast((document) => document.path === path);
    const repository = this.settings.repository(repo);
    if (repository) return { text: await repository.readFile(path, ours?.branch), branch: ours?.branch };
    const run = ours && (await this.db.researchRun.findUnique({ where: { id: ours.id } }));
    return { text: run?.report ?? undefined };
  }

  /** Gives a run the next number, which no run before or beside it has. */
  async number({ id, repo, title }: ResearchRun): Promise<ResearchRun> {
    const repository = this.settings.repository(repo);
    const elsewhere = repository ? await this.highestIn(repository) : 0;
    return this.db.transact(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('research number'))`;
      const { _max } = await tx.researchRun.aggregate({ where: { repo }, _max: { number: true } });
      const number = Math.max(elsewhere, _max.number ?? 0) + 1;
      await tx.researchRun.updateMany({
        where: { id, number: null },
        data: { number, path: pathOf(number, title ?? '') },
      });
      return tx.researchRun.findUniqueOrThrow({ where: { id } });
    });
  }

  private async highestIn(repository: Repository): Promise<number> {
    // Pull requests first: one that is merged meanwhile then shows up in the folder.
    const pulls = (await repository.pulls.listOpen()).filter(({ isFromFork }) => !isFromFork).slice(0, NEWEST_PULLS);
    const proposed = await this.inTurn.map(pulls, ({ number }) => repository.pulls.files(number));
    const files = [...proposed.flat(), ...(await repository.listFolder(FOLDER, { recursive: true }))];
    return files.reduce((highest, { path }) => Math.max(highest, readPath(path)?.number ?? 0), 0);
  }

  private async merged(repository: Repository): Promise<Document[]> {
    const files = await repository.listFolder(FOLDER, { recursive: true });
    const known = new Map((await this.db.researchTitle.findMany()).map(({ sha, title }) => [sha, title]));
    const documents = await this.inTurn.map(files, async ({ path, sha, type }) => {
      const document = readPath(path);
      if (type !== 'file' || !document?.isText) return [];
      return [
        { ...document, title: (known.get(sha) ?? (await this.fetchTitle(repository, path, sha))) || document.title },
      ];
    });
    return documents.flat();
  }

  private async fetchTitle(repository: Repository, path: string, sha: string): Promise<string> {
    const text = await repository.readFile(path).catch((error: unknown) => {
      // Too large to read. Its name will do.
      if (!(error instanceof Refusal) || error.code !== 'invalid') throw error;
    });
    const title = headingOf(text?.replaceAll('\0', '') ?? '') ?? '';
    await this.db.researchTitle.createMany({ data: { sha, title }, skipDuplicates: true });
    return title;
  }

  /** Oldest first. */
  private async unmerged(repo: string | null) {
    const open = await this.settings.repository(repo)?.pulls.listOpen();
    const runs = await this.db.researchRun.findMany({
      where: { repo, status: 'done', ...(open && { branch: { in: open.map(({ branch }) => branch) } }) },
      select: { id: true, number: true, path: true, title: true, branch: true, bot: true, chatId: true, topic: true },
      orderBy: { id: 'asc' },
    });
    const attachedIn = open ? [] : runs.map(({ chatId }) => chatId);
    const privateChats = await this.db.chat.findMany({ where: { id: { in: attachedIn }, kind: { not: 'group' } } });
    return runs.flatMap(({ id, number, path, title, branch, ...place }) => {
      if (number === null || !path || !title) return [];
      const privateTo = privateChats.some((chat) => chat.id === place.chatId) ? place : undefined;
      return [{ id, number, path, title, privateTo, branch: branch ?? undefined }];
    });
  }
}
