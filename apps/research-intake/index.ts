import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';

@Module({ controllers: [hostsCommands('research-intake')] })
class ResearchIntakeModule {}

export const service: ServiceApp = { module: ResearchIntakeModule };
