import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { hostsCommands } from '#skill';

@Module({ controllers: [hostsCommands('bonfire-gateway')] })
class GatewayModule {}

export const service: ServiceApp = { module: GatewayModule };
