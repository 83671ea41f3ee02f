import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Courier } from './courier.js';
import { Egress } from './egress.js';
import { Pacer } from './pacer.js';

@Module({ providers: [Pacer, Courier], controllers: [Egress] })
class EgressModule {}

export const service: ServiceApp = { module: EgressModule };
