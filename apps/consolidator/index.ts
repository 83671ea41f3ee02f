import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';

/** Hosts the nightly work on insights and retention. */
@Module({ controllers: [hostsCommands('consolidator')] })
class ConsolidatorModule {}

export const service: ServiceApp = { module: ConsolidatorModule };
