import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Db } from '#db';
import { Refusal } from '#errors';
import type { Repository } from '#features/github';
import { type Document, FOLDER, headingOf, likeness, readPath } from './documents.js';

const REQUESTS_AT_ONCE = 6;
/** Each heading costs one GitHub request, from the same hourly allowance that merges need. */
const MOST_READS = 20;

/** Gives titles to a repository's documents. A title is the file's name until the document's heading has been read. */
@Injectable()
export class Headings {
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE);

  constructor(private readonly db: Db) {}

  /**
   * Lists the documents. Each call reads a few more headings: first of files named like `subjects`, then of the newest.
   */
  async documentsIn(repository: Repository, subjects: string[]): Promise<Document[]> {
    const files = (await repository.listFolder(FOLDER, { recursive: true })).flatMap(({ path, sha, type }) => {
      const document = readPath(path);
      return type === 'file' && document?.isText ? [{ ...document, sha }] : [];
    });
    const headings = new Map((await this.db.researchTitle.findMany()).map(({ sha, title }) => [sha, title]));
    const wanted = subjects.join(' ');
    const unread = files
      .filter(({ sha }) => !headings.has(sha))
      .map((file) => ({ ...file, fit: likeness(wanted, file.title) }))
      .toSorted((a, b) => b.fit - a.fit || b.number - a.number);
    await this.inTurn.map(unread.slice(0, MOST_READS), async ({ path, sha }) => {
      headings.set(sha, await this.read(repository, path, sha));
    });
    return files.map(({ number, path, title, sha }) => ({ number, path, title: headings.get(sha) || title }));
  }

  private async read(repository: Repository, path: string, sha: string): Promise<string> {
    const text = await repository.readFile(path).catch((error: unknown) => {
      // The file is too large to read, so its name stays its title.
      if (!(error instanceof Refusal) || error.code !== 'invalid') throw error;
    });
    const title = headingOf(text?.replaceAll('\0', '') ?? '') ?? '';
    await this.db.researchTitle.createMany({ data: { sha, title }, skipDuplicates: true });
    return title;
  }
}
