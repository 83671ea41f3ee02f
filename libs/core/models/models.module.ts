import { Global, Module } from '@nestjs/common';
import { Ledger } from './ledger.js';
import { Models } from './models.js';
import { ModelOutages } from './outages.js';

const SERVICES = [Ledger, ModelOutages, Models];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class ModelsModule {}
