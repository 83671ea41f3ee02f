import {
  BadRequestException,
  Body,
  Controller,
  Headers,
  HttpCode,
  Param,
  Post,
  UnauthorizedException,
} from '@nestjs/common';
import type { Update } from 'grammy/types';
import { z } from 'zod';
import { Bots, TelegramClients } from '#bots';
import { isSameSecret } from '#secrets';
import { Intake } from '#skill';
import { webhookSecret } from './subscription.js';

const AnyUpdate = z.looseObject({ update_id: z.int() });

@Controller('telegram')
export class WebhookController {
  constructor(
    private readonly bots: Bots,
    private readonly telegram: TelegramClients,
    private readonly intake: Intake,
  ) {}

  /** Answers 200 only once the update is stored. Telegram sends it again after anything else. */
  @Post(':bot')
  @HttpCode(200)
  async receive(
    @Param('bot') name: string,
    @Headers('x-telegram-bot-api-secret-token') secret: string | undefined,
    @Body() body: unknown,
  ): Promise<void> {
    const bot = this.bots.find(name);
    if (!bot?.accountId || !isSameSecret(secret ?? '', webhookSecret(bot))) throw new UnauthorizedException();
    if (!AnyUpdate.safeParse(body).success) throw new BadRequestException('That is no Telegram update.');
    await this.intake.accept(bot, { channel: 'telegram', ...(await this.telegram.identity(bot)) }, [body as Update]);
  }
}
