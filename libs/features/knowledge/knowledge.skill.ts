import { Injectable } from '@nestjs/common';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Operation, Skill } from '#skill';
import { Curating } from './curation/curating.js';
import { Review } from './curation/review.js';
import { Revoking } from './curation/revoking.js';
import { Screening } from './curation/screening.js';
import { Episodes } from './graph/episodes.js';
import { getProject } from './graph/projects.js';
import { Contributing } from './intake/contributing.js';
import { WebsiteQueue } from './intake/website.js';
import { KnowledgeLifecycle } from './lifecycle.js';
import { Asking } from './search/asking.js';
import { Credentials } from './trust/credentials.js';

/** The knowledge graph: anyone contributes, and only what has been promoted is ever answered. */
@Injectable()
export class KnowledgeSkill implements Skill {
  readonly name = 'knowledge';
  readonly host = 'bonfire-gateway';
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
}
