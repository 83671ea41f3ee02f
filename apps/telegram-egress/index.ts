import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { DeliveryAlerts } from './alerts.js';
import { Egress } from './egress.js';
import { Fallbacks } from './fallbacks.js';
import { PostSender } from './post-sender.js';

@Module({ providers: [PostSender, Fallbacks, DeliveryAlerts], controllers: [Egress] })
class EgressModule {}

export const service: ServiceApp = { module: EgressModule };
