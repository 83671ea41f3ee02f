import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';

/** Hosts coding runs and merges, apart from chat. */
@Module({ controllers: [hostsCommands('devz-dispatcher')] })
class DispatcherModule {}

export const service: ServiceApp = { module: DispatcherModule };
