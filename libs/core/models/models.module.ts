import { Global, Module } from '@nestjs/common';
import { Ledger } from './ledger.js';
import { Models } from './models.js';
import { ModelOutages } from './outages.js';
import { Prices } from './prices.js';

const SERVICES = [Ledger, ModelOutages, Models, Prices];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class ModelsModule {}
