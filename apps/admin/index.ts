import { Controller, Get, Module } from '@nestjs/common';
import { RedisLink } from '#bus';
import type { ServiceApp } from '#config';
import { Db } from '#db';

@Controller()
class HealthController {
  constructor(
    private readonly db: Db,
    private readonly redis: RedisLink,
  ) {}

  @Get('health')
  async health(): Promise<{ status: string }> {
    await Promise.all([this.db.$queryRaw`SELECT 1`, this.redis.shared.ping()]);
    return { status: 'ok' };
  }
}

@Module({ controllers: [HealthController] })
class AdminModule {}

export const service: ServiceApp = {
  module: AdminModule,
  http: { port: ({ values }) => ({ setting: 'PORT', value: values.PORT }), prepare: () => undefined },
};
