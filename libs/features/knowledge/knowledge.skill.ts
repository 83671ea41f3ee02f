import { Module } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Update } from '#conversations';
import { Db } from '#db';
import type { EvidenceQuery, Operation, Skill } from '#skill';
import { Curating } from './curation/curating.js';
import { Notices } from './curation/notices.js';
import { Review } from './curation/review.js';
import { Revoking } from './curation/revoking.js';
import { Screening } from './curation/screening.js';
import { Withdrawing } from './curation/withdrawing.js';
import { Bonfire } from './graph/bonfire.js';
import { Canon } from './graph/canon.js';
import { Episodes } from './graph/episodes.js';
import { EntryMentions } from './graph/mentions.js';
import { getProject } from './graph/projects.js';
import { Contributing } from './intake/contributing.js';
import { ContributionIntake } from './intake/intake.js';
import { WebsiteQueue } from './intake/website.js';
import { KnowledgeLifecycle } from './lifecycle.js';
import { Asking } from './search/asking.js';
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
    Asking,
    Authors,
    Bonfire,
    Canon,
    Contributing,
    ContributionIntake,
    Credentials,
    Curating,
    EntryMentions,
    Episodes,
    KnowledgeLifecycle,
    KnowledgeSettings,
    Notices,
    Respect,
    Review,
    Revoking,
    Screening,
    Search,
    SearchIndex,
    WebsiteQueue,
    Withdrawing,
  ],
  exports: [Authors, Bonfire, Credentials, EntryMentions, Episodes, KnowledgeSettings, SearchIndex, WebsiteQueue],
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
    asking: Asking,
    contributing: Contributing,
    credentials: Credentials,
    curating: Curating,
    revoking: Revoking,
    website: WebsiteQueue,
    episodes: Episodes,
    review: Review,
    screening: Screening,
    readonly lifecycle: KnowledgeLifecycle,
    private readonly db: Db,
    private readonly index: SearchIndex,
    private readonly mentions: EntryMentions,
  ) {
    const parts = [
      asking,
      contributing,
      { operations: [getProject] },
      credentials,
      curating,
      revoking,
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
