import { Global, Module } from '@nestjs/common';
import { BudgetAlerts } from './budget-alerts.js';
import { BudgetDays } from './budget-days.js';
import { DailyQuotas } from './daily-quotas.js';
import { Ledger } from './ledger.js';
import { Models } from './models.js';
import { ModelOutages } from './outages.js';
import { Spending } from './spending.js';
import { TurnCosts } from './turn-costs.js';

const SERVICES = [BudgetDays, DailyQuotas, Ledger, ModelOutages, Models, Spending, TurnCosts];

@Global()
@Module({ providers: [...SERVICES, BudgetAlerts], exports: SERVICES })
export class ModelsModule {}
