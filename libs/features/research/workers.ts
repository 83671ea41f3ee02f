import { Module } from '@nestjs/common';
import { Jobs } from '#bus';
import { Digests } from './digests.js';
import { Headings } from './headings.js';
import { Library } from './library.js';
import { Matcher } from './matcher.js';
import { Researcher } from './researcher.js';
import { ResearchRunner } from './runner.js';
import { UpdateProposals } from './update-proposals.js';
import { WebSearch } from './web-search.js';

@Module({ providers: [Digests, Headings, Library, Matcher, Researcher, ResearchRunner, UpdateProposals, WebSearch] })
export class ResearchWorkers {
  constructor(jobs: Jobs, runner: ResearchRunner, digests: Digests, proposals: UpdateProposals) {
    jobs.register(runner.job, digests.job, proposals.job);
  }
}
