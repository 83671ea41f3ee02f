import { Global, Module } from '@nestjs/common';
import { Bus } from './bus.js';
import { JobWorkers } from './job-workers.js';
import { Jobs } from './jobs.js';
import { Presence } from './presence.js';
import { Publisher } from './publisher.js';

const SERVICES = [Bus, Jobs, Presence];

@Global()
@Module({ providers: [...SERVICES, JobWorkers, Publisher], exports: SERVICES })
export class BusModule {}
