import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Courier } from './courier.js';
import { Egress } from './egress.js';
import { Pacer } from './pacer.js';
import { Setbacks } from './setbacks.js';
import { StorageAlarm } from './storage-alarm.js';

@Module({ providers: [Pacer, Courier, Setbacks, StorageAlarm], controllers: [Egress] })
class EgressModule {}

export const service: ServiceApp = { module: EgressModule };
