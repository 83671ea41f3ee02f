import { Injectable } from '@nestjs/common';
import type { BotConfig } from '#config';
import type { Request, Update } from '#conversations';
import { Db } from '#db';
import { Content, findButton, Posts } from '#posts';
import { type Hosted, Skills, usageOf } from '#skill';

/** A route with neither field is a chat message for the persona. */
export interface Route {
  hosted?: Hosted;
  action?: Request['action'];
}

/** Works out what an update asks for. The classifier decides whether that is allowed. */
@Injectable()
export class Router {
  constructor(
    private readonly db: Db,
    private readonly skills: Skills,
    private readonly posts: Posts,
  ) {}

  async route(bot: BotConfig, update: Update): Promise<Route> {
    if (update.tap) return this.routeTap(update.chatId, update.tap.data);
    const match = this.skills.match(bot, update);
    const typed = match && { hosted: match, action: { operation: match.operation.name, args: match.args } };
    if (update.command) return typed ?? { action: { notice: this.suggest(bot, update.command.name) } };
    return (await this.routeReply(update)) ?? typed ?? {};
  }

  /** Where the same command goes when its own operation is refused. */
  fallbackOf({ hosted, action }: Route): Route | undefined {
    const other = hosted?.operation.fallback && this.skills.find(hosted.operation.fallback);
    return other && action ? { hosted: other, action: { ...action, operation: other.operation.name } } : undefined;
  }

  private async routeTap(chatId: number, data: string): Promise<Route> {
    const button = await findButton(this.db, chatId, data);
    const hosted = button && this.skills.find(button.operation);
    if (!hosted) return { action: { notice: 'That button is no longer active.' } };
    return { hosted, action: { operation: button.operation, input: button.input } };
  }

  private async routeReply({ bot, chatId, repliedTo, text }: Update): Promise<Route | undefined> {
    const post = repliedTo?.isOwn ? await this.posts.byMessage(bot, chatId, repliedTo.messageId) : null;
    // A reply decides nothing on a card that arrived only in part, because the sender has not read all of it.
    const onReply = post?.status === 'sent' ? Content.parse(post.content).onReply : undefined;
    const hosted = onReply && this.skills.find(onReply.operation);
    const read = hosted?.operation.readReply?.(text);
    return (
      onReply && read && { hosted, action: { operation: onReply.operation, input: { ...read, ...onReply.input } } }
    );
  }

  private suggest(bot: BotConfig, word: string): string {
    const usages = this.skills.family(bot, word).map(({ operation }) => usageOf(operation));
    return usages.length > 0
      ? ['Try one of these:', ...usages].join('\n')
      : "I don't have that command. /help lists mine.";
  }
}
