import type { Type } from '@nestjs/common';
import type { z } from 'zod';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Finding, Service } from '#config';
import type { Update } from '#conversations';
import type { Lifecycle } from '#db';
import type { Caller } from './caller.js';
import type {
  DraftCheck,
  DraftToCheck,
  EvidenceQuery,
  FoundPassage,
  OpenQuestion,
  PromptContext,
  SearchQuery,
  ToneQuestion,
  UnsupportedReply,
} from './message-hooks.js';
import type { Operation } from './operation.js';

/** One capability, and its part in the rest of the fleet. docs/skills.md explains each field. */
export interface Skill extends MessageHooks, OwnerHooks {
  name: string;
  /** The service that runs its commands and loads its workers. */
  host: Service;
  /** Every bot has it. Other skills are listed in a bot's `triggers.yaml`. */
  everyBot?: boolean;
  /** The schema of `options.<name>` in `triggers.yaml`. */
  options?: z.ZodType;
  operations: Operation[];
  approvalKinds?: ApprovalKind[];
  jobs?: JobHandler[];
  transfers?: Transfer[];
  /** Its part in /forget, in retention and in a restore. */
  lifecycle?: Lifecycle;
  /** A Nest module that only the host service loads, for heavy or long-running work. It can inject what the skill exports. */
  workers?(): Promise<Type>;
  /** Stores shipped data. It runs whenever a process opens the database, perhaps in several at once. */
  prepare?(): Promise<void>;
}

/** In the order in which a message meets them. `context` runs for the bots that have the skill, and the rest for all. */
interface MessageHooks {
  /** Answers with the update as a model may see it. */
  vetInput?(update: Update): Promise<Update>;
  /** Adds text to the persona's prompt. */
  context?(caller: Caller): Promise<PromptContext | undefined>;
  /** Offers passages of the skill's own data to /ask and to the persona's search. */
  search?(query: SearchQuery): Promise<FoundPassage[]>;
  /** Says why untrusted words inside a post, such as a headline, may not be shown to a group. */
  checkUntrusted?(text: string, where: { isFile: boolean }): string | undefined;
  /** Checks a model's draft by rule, before the judge reads it. */
  checkDraft?(draft: DraftToCheck): DraftCheck;
  /** Looks up what the skill's own data says about a draft that is in doubt. */
  evidence?(query: EvidenceQuery): Promise<string[]>;
  /** A further question for the judge, which costs no call of its own. */
  toneQuestion?: ToneQuestion;
  /** Told of each last resort, perhaps twice. If it answers true, the asker hears that the question was passed on. */
  onUnsupported?(reply: UnsupportedReply): Promise<boolean>;
  /** Told of each escalation and each fruitless /ask, perhaps twice. It answers as `onUnsupported` does. */
  onUnanswered?(question: OpenQuestion): Promise<boolean>;
}

interface OwnerHooks {
  /** Its checks in `fleet doctor`. They run even when Postgres and Redis are down, so they must use neither. */
  doctor?(): Promise<Finding[]>;
  /** How many of its things wait for the owner, by name, for `GET /api/summary`. */
  waiting?(): Promise<Record<string, number>>;
  /** What the owner should act on, a line each, for /fleet and the daily brief. */
  concerns?(): Promise<string[]>;
  /** Its own paragraph of the daily brief, as lines. */
  brief?(): Promise<string[]>;
}

/** Something that `fleet import` reads, or `fleet export` writes. */
export interface Transfer {
  name: string;
  /** The first is the default. */
  formats: string[];
  /** Imports all of the file or none of it, and answers with what it did. Bad input is a Refusal that names the place. */
  import?(file: { name: string; bytes: Buffer }, caller: Caller): Promise<string>;
  export?(format: string, caller: Caller): Promise<string>;
}
