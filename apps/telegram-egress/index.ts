import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { DeliveryAlerts } from './alerts.js';
import { Courier } from './courier.js';
import { Egress } from './egress.js';
import { Pacer } from './pacer.js';
import { Setbacks } from './setbacks.js';

@Module({ providers: [Pacer, Courier, Setbacks, DeliveryAlerts], controllers: [Egress] })
class EgressModule {}

export const service: ServiceApp = { module: EgressModule };
