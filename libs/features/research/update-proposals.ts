import { Injectable } from '@nestjs/common';
import { Bots, Chats, People, type Place, PLAYGROUND_OWNER } from '#bots';
import { handleJob, type JobRun } from '#bus';
import { Log } from '#config';
import { Db, newId, type Tx } from '#db';
import { Refusal } from '#errors';
import { Clock, DAY_MS } from '#time';
import { CONSIDER, type Lead } from './leads.js';
import { Library, type ScopedDocument } from './library.js';
import { Matcher } from './matcher.js';
import { ResearchRuns } from './runs.js';
import { ResearchSettings } from './settings.js';

/** The owner is asked about one document no more often than this. */
const QUIET_MS = 7 * DAY_MS;

/** Asks the owner whether to update a past document that news has made out of date. */
@Injectable()
export class UpdateProposals {
  readonly job = handleJob(CONSIDER, {
    run: (leads, run) =>
      this.match(leads, run).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        this.log.warn('news not compared with past research', { error });
      }),
  });

  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly people: People,
    private readonly settings: ResearchSettings,
    private readonly library: Library,
    private readonly matcher: Matcher,
    private readonly runs: ResearchRuns,
    private readonly log: Log,
    private readonly clock: Clock,
  ) {}

  private async match(leads: Lead[], { id, signal }: JobRun): Promise<void> {
    const titles = leads.map(({ title }) => title);
    const documents = await this.matcher.match(titles, await this.library.allDocuments(this.settings.repo, titles), {
      bot: this.bots.get(this.settings.botName),
      purpose: 'research match',
      key: `research/leads/${id}`,
      pool: 'work',
      signal,
    });
    for (const [index, lead] of leads.entries()) {
      const document = documents[index];
      if (document) await this.db.transact((tx) => this.propose(tx, document, lead));
    }
  }

  private async propose(tx: Tx, document: ScopedDocument, { title, link, isPrivate }: Lead): Promise<void> {
    const recent = { path: document.path, askerId: null, createdAt: { gt: this.clock.ago(QUIET_MS) } };
    if (await tx.researchRun.count({ where: recent })) return;

    const news = [title, link].filter(Boolean).join('\n');
    const { id } = await tx.researchRun.create({
      data: {
        ...(document.home ?? (await this.usualPlace(tx))),
        id: newId(),
        repo: this.settings.repo,
        subject: document.title,
        lead: isPrivate ? null : news,
        askerName: 'the feeds',
        isPrivate: document.scope !== 'everyone',
        status: 'proposed',
      },
    });
    await this.runs.proposeUpdate(tx, id, document, `This news bears on it:\n${news}`);
  }

  /** The research bot's group, or else the owner's DM. */
  private async usualPlace(tx: Tx): Promise<Place & { bot: string }> {
    const home = await this.chats.homeOf(this.bots.get(this.settings.botName), tx);
    if (home) return { ...home, bot: this.settings.botName };
    const dm = await this.chats.dm((await this.people.fleet(tx)).ownerId ?? PLAYGROUND_OWNER, tx);
    return { ...dm, bot: this.bots.messengers[0]?.name ?? this.settings.botName };
  }
}
