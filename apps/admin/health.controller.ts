import { Controller, Get, Param, Res } from '@nestjs/common';
import type { Response } from 'express';
import { Presence, type ServiceHealth } from '#bus';
import { type Service, SERVICES } from '#config';
import { Outage, Refusal } from '#errors';
import { type Trouble, Troubles } from '#features/liveness';

@Controller('health')
export class HealthController {
  constructor(
    private readonly presence: Presence,
    private readonly troubles: Troubles,
  ) {}

  /** 200 while Postgres and Redis answer. Any trouble, or a service without a replica, makes it `degraded`. */
  @Get()
  async fleet(): Promise<{ status: string; troubles: Trouble[]; services: Record<Service, ServiceHealth> }> {
    const [services, troubles] = await Promise.all([this.report(), this.troubles.current()]);
    const isWell = troubles.length === 0 && Object.values(services).every(({ replicas }) => replicas > 0);
    return { status: isWell ? 'ok' : 'degraded', troubles, services };
  }

  @Get(':service')
  async service(
    @Param('service') name: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<ServiceHealth & { status: string }> {
    const service = SERVICES.find((known) => known === name);
    if (!service) throw new Refusal(`The services are: ${SERVICES.join(', ')}.`, 'not_found');
    const health = (await this.report())[service];
    response.status(health.replicas > 0 ? 200 : 503);
    return { status: health.replicas > 0 ? 'ok' : 'down', ...health };
  }

  private report(): Promise<Record<Service, ServiceHealth>> {
    return this.presence.report().catch(() => {
      throw new Outage('Postgres or Redis does not answer.');
    });
  }
}
