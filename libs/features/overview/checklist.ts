import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, Chats, People } from '#bots';
import { Settings } from '#config';
import { Providers } from '#models';

export const SetupStep = z.object({
  title: z.string(),
  done: z.boolean(),
  how: z.string().describe('What is to be typed stands between backticks'),
});

/** What a fleet needs before it answers in a group, in the order in which to do it. */
@Injectable()
export class Checklist {
  constructor(
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly people: People,
    private readonly providers: Providers,
    private readonly chats: Chats,
  ) {}

  async steps(): Promise<z.infer<typeof SetupStep>[]> {
    const { ownerId, claimCode } = await this.people.fleet();
    const hasAdmitted = await this.chats.hasAdmittedGroup();
    const [missing] = this.providers.missingSettings(this.bots.all);
    return [
      {
        title: 'Add a model key',
        done: missing === undefined,
        how: `Run \`fleet init\`, or set \`${missing ?? this.providers.first.key.setting}\` in ${this.settings.envPath}, then restart the fleet. Until then, only commands work.`,
      },
      {
        title: 'Put a bot on Telegram',
        done: this.bots.all.some((bot) => this.bots.isConnected(bot)),
        how: 'Send `/newbot` to @BotFather, give its token to `fleet init`, then restart the fleet.',
      },
      {
        title: 'Become the owner',
        done: ownerId !== null,
        how: `Send \`/claim ${claimCode}\` to your bot in a private chat.`,
      },
      {
        title: 'Admit a group',
        done: hasAdmitted || this.bots.all.some((bot) => bot.env.ALLOWED_GROUPS.size > 0),
        how: 'Add the bot to a group, and send `/allow` there.',
      },
    ];
  }
}
