import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';
import { Consolidator } from './consolidator.js';
import { Mirror } from './mirror.js';
import { Promotions } from './promotions.js';
import { References } from './references.js';
import { ClusterScorer } from './scorer.js';

@Module({
  providers: [Consolidator, ClusterScorer, Promotions, References, Mirror],
  controllers: [hostsCommands('consolidator')],
})
class ConsolidatorModule {}

export const service: ServiceApp = { module: ConsolidatorModule };
