import { Controller, Get, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { countApprovalsByStatus } from '#approvals';
import { Bots } from '#bots';
import { Presence, type ServiceHealth } from '#bus';
import { Settings } from '#config';
import { countTurnsByOutcome } from '#conversations';
import { Db } from '#db';
import { Spending } from '#models';
import { AdminAuth } from './auth.js';

type Sample = [labels: Record<string, string>, value: number];

/** Read from Postgres and Redis, so one scrape covers every replica. */
@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly auth: AdminAuth,
    private readonly presence: Presence,
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly spending: Spending,
  ) {}

  @Get()
  async scrape(@Req() request: Request, @Res() response: Response): Promise<void> {
    await this.auth.admit(request);
    const { Gauge, Registry } = await import('prom-client');
    const registry = new Registry();
    for (const [name, help, samples] of await this.gauges()) {
      const gauge = new Gauge({
        name: `fleet_${name}`,
        help,
        labelNames: Object.keys(samples[0]?.[0] ?? {}),
        registers: [registry],
      });
      for (const [labels, value] of samples) gauge.set(labels, value);
    }
    response.type(registry.contentType).send(await registry.metrics());
  }

  private async gauges(): Promise<[name: string, help: string, samples: Sample[]][]> {
    const [health, turns, approvals, spend, bots] = await Promise.all([
      this.presence.report(),
      countTurnsByOutcome(this.db),
      countApprovalsByStatus(this.db),
      this.spending.totalsBy('month', 'bot', 'purpose'),
      this.bots.states(),
    ]);
    const perService = (field: keyof ServiceHealth) =>
      Object.entries(health).map(([service, own]): Sample => [{ service }, own[field]]);
    return [
      ['replicas', 'Running replicas.', perService('replicas')],
      ['waiting', 'Messages and jobs that are due or under way.', perService('waiting')],
      ['oldest_waiting_seconds', 'Age of the oldest waiting message or job.', perService('oldestWaitingSeconds')],
      ['set_aside', 'Work that kept failing.', perService('setAside')],
      ['turns', 'Stored turns.', turns.map(({ count, ...labels }) => [labels, count])],
      ['approvals', 'Stored approvals.', approvals.map(({ count, ...labels }) => [labels, count])],
      ['month_spend_usd', "This month's spend.", spend.map(({ usd, ...labels }) => [labels, usd])],
      ['month_budget_usd', "The month's cap.", [[{}, this.settings.values.MONTHLY_BUDGET_USD]]],
      [
        'bot_active',
        '1 unless the bot is paused or its breaker is open.',
        bots.map(({ name, status }) => [{ bot: name }, Number(status === 'active')]),
      ],
    ];
  }
}
