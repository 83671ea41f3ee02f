import { Injectable } from '@nestjs/common';
import { Bots, getChat } from '#bots';
import { handleJob } from '#bus';
import { Settings } from '#config';
import { Db, type Prisma, type ResearchRun } from '#db';
import { ConfigError, describeError, Refusal } from '#errors';
import { OverBudget, type Spender } from '#models';
import { Posts } from '#posts';
import { clip } from '#text';
import { Clock } from '#time';
import { Digests } from './digests.js';
import { Library, scopeOfRun } from './library.js';
import { Matcher } from './matcher.js';
import { Researcher } from './researcher.js';
import { allowanceOf, RUN, ResearchRuns, subjectOf, TAG } from './runs.js';
import { ResearchSettings } from './settings.js';

/** Shown instead of an unexpected error, which may name paths and internals that a group should not see. */
const FOR_THE_OWNER = 'The owner can see why in the portal.';

/** Takes a run from its subject to its digest. Each step is stored, so after a crash the run continues from there. */
@Injectable()
export class ResearchRunner {
  readonly job = handleJob(RUN, {
    concurrency: 3,
    run: ({ id }, { signal }) =>
      this.advance(id, signal).catch(async (error: unknown) => {
        if (error instanceof OverBudget) await this.reportBudget(error);
        if (error instanceof ConfigError) return this.fail(id, describeError(error), FOR_THE_OWNER);
        if (!(error instanceof Refusal)) throw error;
        return this.fail(id, describeError(error));
      }),
    giveUp: ({ id }, error) => this.fail(id, error, FOR_THE_OWNER),
  });

  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly settings: ResearchSettings,
    private readonly library: Library,
    private readonly matcher: Matcher,
    private readonly researcher: Researcher,
    private readonly digests: Digests,
    private readonly runs: ResearchRuns,
    private readonly posts: Posts,
    private readonly fleet: Settings,
    private readonly clock: Clock,
  ) {}

  private async advance(id: string, signal: AbortSignal): Promise<void> {
    let run = await this.db.researchRun.findUniqueOrThrow({ where: { id } });
    if (run.status !== 'running') return;
    const scope = allowanceOf(id);
    const spender = (purpose: string): Spender => ({
      bot: this.bots.get(run.bot),
      purpose,
      key: `${scope}/${purpose}`,
      pool: 'work',
      allowance: { scope, usd: this.settings.budgetUsd(run), setting: this.settings.budgetSetting(run) },
      signal,
    });

    if (run.report === null) {
      run = await this.keepPrivate(run);
      // This also fails early, before any money is spent, if the repository cannot be reached.
      const documents = await this.library.documentsFor(run);
      const isSettled = run.isUpdate || run.isForced;
      const [twin] = isSettled ? [] : await this.matcher.match([run.subject], documents, spender('research match'));
      if (twin) {
        const takesOver = run.isPrivate && run.repo && twin.scope === 'everyone';
        const caution = takesOver ? ' Once it is updated from this private chat, no other chat is offered it.' : '';
        const why = `It already covers ${subjectOf(run)}.${caution} For a separate document, send /research --new with the topic.`;
        return this.db.transact((tx) => this.runs.proposeUpdate(tx, id, twin, why));
      }
      const earlier = await this.library.read(run);
      const written = await this.researcher.write(run, earlier.text, spender('research'));
      run = await this.save(id, { ...written, branch: earlier.branch });
    }
    if (run.number === null) run = await this.library.number(run);
    if (run.pullUrl === null) run = await this.publish(run);
    await this.digests.post(run, spender('research digest'));
  }

  /** Anyone can read a public repository, so a private chat's report is attached instead. */
  private async keepPrivate(run: ResearchRun): Promise<ResearchRun> {
    const chat = await getChat(this.db, run.chatId);
    if (scopeOfRun(run, chat) === 'everyone') return run;
    const isPublic = (await this.settings.repository(run.repo)?.describe())?.isPrivate === false;
    const asNew = { repo: null, isUpdate: false, number: null, path: null };
    return this.save(run.id, { isPrivate: true, ...(isPublic && asNew) });
  }

  private async publish(run: ResearchRun): Promise<ResearchRun> {
    const { id, number, path, report, isUpdate } = run;
    const repository = this.settings.repository(run.repo);
    if (!repository || !path || !report) return run;
    const branch = run.branch ?? `ws/research-${number}-${id.slice(-8)}`;
    const title = `${isUpdate ? 'Update' : 'Add'} research document ${number}: ${run.title}`;
    await repository.commitFiles({ branch, message: title, files: { [path]: report } });
    const body = `A model wrote \`${path}\` from a web search. Its sources are the pages that the search retrieved. Read it before merging.`;
    const pull = await repository.pulls.open({ branch, title, body, draft: true });
    return this.save(id, { branch, pullUrl: pull.url });
  }

  private save(id: string, data: Prisma.ResearchRunUpdateInput): Promise<ResearchRun> {
    return this.db.researchRun.update({ where: { id }, data });
  }

  private reportBudget({ message }: OverBudget): Promise<void> {
    const text = `A research run stopped for lack of budget. ${message}`;
    return this.posts.alert(this.db, `research-budget:${this.clock.today(this.fleet.zone)}`, { text });
  }

  private fail(id: string, reason: string, told?: string): Promise<void> {
    return this.db.transact(async (tx) => {
      const error = clip(reason, 400);
      const [run] = await tx.researchRun.updateManyAndReturn({
        where: { id, status: 'running' },
        data: { status: 'failed', error },
      });
      if (!run) return;
      const kept = run.report ? ' The owner can read the report in the portal.' : '';
      const text = `${TAG} Research on ${subjectOf(run)} failed. ${told ?? error}${kept}`;
      await this.runs.say(tx, run, 'failed', { content: { text, source: 'trusted', quotations: [error] } });
    });
  }
}
