import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';

/** Hosts research runs, feeds and mail. */
@Module({ controllers: [hostsCommands('research-intake')] })
class ResearchIntakeModule {}

export const service: ServiceApp = { module: ResearchIntakeModule };
