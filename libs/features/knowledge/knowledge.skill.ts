import { Module } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Update } from '#conversations';
import { Db } from '#db';
import type { EvidenceQuery, Operation, Skill } from '#skill';
import { CurationOperations } from './curation/curation-operations.js';
import { Notices } from './curation/notices.js';
import { Review } from './curation/review.js';
import { AuthorRevocation } from './curation/author-revocation.js';
import { AuthorScreening } from './curation/author-screening.js';
import { ContributionEraser } from './curation/contribution-eraser.js';
import { Bonfire } from './graph/bonfire.js';
import { EntryPublisher } from './graph/entry-publisher.js';
import { Episodes } from './graph/episodes.js';
import { EntryMentions } from './graph/mentions.js';
import { getProject } from './graph/projects.js';
import { ContributionOperations } from './intake/contribution-operations.js';
import { ContributionIntake } from './intake/intake.js';
import { WebsiteQueue } from './intake/website.js';
import { KnowledgeLifecycle } from './lifecycle.js';
import { SearchOperations } from './search/search-operations.js';
import { SearchIndex } from './search/search-index.js';
import { Search } from './search/search.js';
import { KnowledgeSettings } from './settings.js';
import { Authors } from './trust/authors.js';
import { Credentials } from './trust/credentials.js';
import { Respect } from './trust/respect.js';

const EVIDENCE_ENTRIES = 3;

/** The knowledge graph: anyone contributes, and only what has been promoted is ever answered. */
@Module({
  providers: [
    SearchOperations,
    Authors,
    Bonfire,
    EntryPublisher,
    ContributionOperations,
    ContributionIntake,
    Credentials,
    CurationOperations,
    EntryMentions,
    Episodes,
    KnowledgeLifecycle,
    KnowledgeSettings,
    Notices,
    Respect,
    Review,
    AuthorRevocation,
    AuthorScreening,
    Search,
    SearchIndex,
    WebsiteQueue,
    ContributionEraser,
  ],
  exports: [
    Authors,
    Bonfire,
    ContributionOperations,
    Credentials,
    EntryMentions,
    Episodes,
    KnowledgeSettings,
    SearchIndex,
    WebsiteQueue,
  ],
})
export class KnowledgeSkill implements Skill {
  readonly name = 'knowledge';
  readonly host = 'bonfire-gateway';
  readonly workers = async () => (await import('./workers.js')).KnowledgeWorkers;
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly approvalKinds: ApprovalKind[];
  readonly jobs: JobHandler[];

  constructor(
    search: SearchOperations,
    contributions: ContributionOperations,
    credentials: Credentials,
    curation: CurationOperations,
    revocation: AuthorRevocation,
    website: WebsiteQueue,
    episodes: Episodes,
    review: Review,
    screening: AuthorScreening,
    readonly lifecycle: KnowledgeLifecycle,
    private readonly db: Db,
    private readonly index: SearchIndex,
    private readonly mentions: EntryMentions,
  ) {
    const parts = [
      search,
      contributions,
      { operations: [getProject] },
      credentials,
      curation,
      revocation,
      website,
      episodes,
    ];
    this.operations = parts.flatMap(({ operations }): Operation[] => operations);
    this.approvalKinds = [review.kind];
    this.jobs = [screening.job, episodes.job];
  }

  vetInput(update: Update): Promise<Update> {
    return this.mentions.vetted(update);
  }

  async evidence({ subject, turnId }: EvidenceQuery): Promise<string[]> {
    const found = await this.index.find(this.db, subject, { limit: EVIDENCE_ENTRIES });
    const entries = await this.mentions.note(this.db, turnId, found);
    return entries.map(({ text }) => text);
  }
}
