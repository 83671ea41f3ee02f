import { Global, Module } from '@nestjs/common';
import { Bus } from './bus.js';
import { Jobs } from './jobs.js';
import { Presence } from './presence.js';

const SERVICES = [Bus, Jobs, Presence];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class BusModule {}
