import { Module } from '@nestjs/common';
import { Consolidator } from './consolidator.js';
import { Mirror } from './mirror.js';
import { Promotions } from './promotions.js';
import { References } from './references.js';
import { ClusterScorer } from './scorer.js';

@Module({
  providers: [Consolidator, ClusterScorer, Promotions, References, Mirror],
})
export class InsightWorkers {}
