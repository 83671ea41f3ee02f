import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Audience, chatsById, mayUse, type Place, type Scope, scopeOf } from '#bots';
import { type Chat, Db, type ResearchRun } from '#db';
import { Refusal } from '#errors';
import type { Repository } from '#features/github';
import { type Document, FOLDER, pathOf, readPath } from './documents.js';
import { Headings } from './headings.js';
import { ResearchSettings } from './settings.js';

const REQUESTS_AT_ONCE = 6;
/** Only this many of the newest open pull requests are checked for document numbers that are already taken. */
const NEWEST_PULLS = 50;

/** A past document and where it may be used. A private one has a `home`: the conversation that it was written for. */
export interface ScopedDocument extends Document {
  scope: Scope;
  home?: Place & { bot: string };
}

/** A document as one run wrote it. */
interface Version extends ScopedDocument {
  id: string;
  branch?: string;
  isDone: boolean;
}

/** Where a run's document may be used. An update proposed from a feed holds no chat's words, so anyone may use it. */
export function scopeOfRun(run: Pick<ResearchRun, 'isPrivate' | 'isUpdate' | 'askerId'>, chat: Chat): Scope {
  return run.isUpdate && !run.askerId && !run.isPrivate ? 'everyone' : scopeOf(chat, run.isPrivate);
}

/**
 * The past documents. They are in the repository and our open pull requests or, with no repository, in chat
 * attachments.
 */
@Injectable()
export class Library {
  private readonly inTurn = pLimit(REQUESTS_AT_ONCE);

  constructor(
    private readonly db: Db,
    private readonly settings: ResearchSettings,
    private readonly headings: Headings,
  ) {}

  /** The documents that may be used in the run's chat. */
  async documentsFor({ repo, chatId, subject }: ResearchRun): Promise<ScopedDocument[]> {
    const audience = { chat: { id: chatId } };
    return (await this.documents(repo, [subject], audience)).filter(({ scope }) => mayUse(scope, audience));
  }

  /** Every chat's documents, for the owner. Headings are read first for those most like `subjects`. */
  allDocuments(repo: string | null, subjects: string[]): Promise<ScopedDocument[]> {
    return this.documents(repo, subjects);
  }

  /** The text of the document that a run updates, and its branch if it is still in an open pull request. */
  async read({ repo, chatId, number, path }: ResearchRun): Promise<{ text?: string; branch?: string }> {
    if (!path) return {};
    const repository = this.settings.repository(repo);
    const versions = (await this.versions(repo)).filter((version) => version.number === number);
    const usable = versions.filter(({ scope }) => mayUse(scope, { chat: { id: chatId } }));
    // Another chat may have made it private since the update was proposed.
    if (repository ? usable.length < versions.length : usable.length === 0)
      throw new Refusal('That document is not available in this chat. For a new one, send /research --new.');

    const ours = (await this.unmerged(repository, usable)).findLast((version) => version.path === path);
    if (repository) return { text: await repository.readFile(path, ours?.branch), branch: ours?.branch };
    const run = ours && (await this.db.researchRun.findUnique({ where: { id: ours.id } }));
    return { text: run?.report ?? undefined };
  }

  /** Gives a run the next free document number. Concurrent runs never get the same one. */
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
    // Read pull requests before the folder, so that one which is merged between the two reads is still seen.
    const pulls = (await repository.pulls.listOpen()).filter(({ isFromFork }) => !isFromFork).slice(0, NEWEST_PULLS);
    const proposed = await this.inTurn.map(pulls, ({ number }) => repository.pulls.files(number));
    const files = [...proposed.flat(), ...(await repository.listFolder(FOLDER, { recursive: true }))];
    return files.reduce((highest, { path }) => Math.max(highest, readPath(path)?.number ?? 0), 0);
  }

  /**
   * A repository keeps one text for each document, so a private update makes the whole document private. Attachments
   * keep every version, each with its own scope.
   */
  private async documents(repo: string | null, subjects: string[], audience?: Audience): Promise<ScopedDocument[]> {
    const repository = this.settings.repository(repo);
    const versions = await this.versions(repo);
    const isUsable = ({ scope }: Version) => !audience || mayUse(scope, audience);
    const unmerged = await this.unmerged(repository, versions.filter(isUsable));
    const merged = repository ? await this.headings.documentsIn(repository, subjects) : [];

    // Keyed by number, because a document keeps its number when somebody moves its file.
    const privateVersions = new Map(
      (repository ? versions : unmerged).filter(({ scope }) => scope !== 'everyone').map((one) => [one.number, one]),
    );
    const latest = new Map([...merged, ...unmerged].map((document) => [document.path, document]));
    return [...latest.values()].map(({ number, path, title }) => {
      const version = privateVersions.get(number);
      return { number, path, title, scope: version?.scope ?? 'everyone', home: version?.home };
    });
  }

  private async unmerged(repository: Repository | undefined, versions: Version[]): Promise<Version[]> {
    const open = await repository?.pulls.listOpen();
    return versions.filter(({ isDone, branch }) => isDone && (!open || open.some((pull) => pull.branch === branch)));
  }

  /** What our runs have written, oldest first. */
  private async versions(repo: string | null): Promise<Version[]> {
    const runs = await this.db.researchRun.findMany({
      where: { repo, OR: [{ status: 'done' }, { report: { not: null } }] },
      omit: { report: true },
      orderBy: { id: 'asc' },
    });
    const chats = await chatsById(
      this.db,
      runs.map((run) => run.chatId),
    );
    return runs.flatMap((run) => {
      const { id, number, path, title, bot, chatId, topic } = run;
      const chat = chats.get(chatId);
      if (number === null || !path || !title || !chat) return [];
      const progress = { branch: run.branch ?? undefined, isDone: run.status === 'done' };
      return [{ id, number, path, title, scope: scopeOfRun(run, chat), home: { bot, chatId, topic }, ...progress }];
    });
  }
}
