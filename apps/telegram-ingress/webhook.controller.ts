import { Controller, HttpCode, NotFoundException, Param, Post, Req, UnauthorizedException } from '@nestjs/common';
import { Bots } from '#bots';
import { Channels, type WebhookRequest } from '#channel';
import { Intake } from '#skill';

@Controller()
export class WebhookController {
  constructor(
    private readonly bots: Bots,
    private readonly channels: Channels,
    private readonly intake: Intake,
  ) {}

  /** Answers 200 only once the events are stored. After any other answer, the platform delivers them again. */
  @Post(':channel/:bot')
  @HttpCode(200)
  async receive(
    @Param('channel') channelName: string,
    @Param('bot') botName: string,
    @Req() request: WebhookRequest,
  ): Promise<void> {
    const channel = this.channels.find(channelName);
    if (!channel?.receiveWebhook) throw new NotFoundException();
    const bot = this.bots.find(botName);
    if (!bot) throw new UnauthorizedException();
    await channel.receiveWebhook(bot, request, (events) => this.intake.accept(bot, events));
  }
}
