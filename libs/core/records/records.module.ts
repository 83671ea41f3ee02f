import { Global, Module } from '@nestjs/common';
import { Records } from './records.js';

const SERVICES = [Records];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class RecordsModule {}
