import { Module } from '@nestjs/common';
import type {
  Channel,
  ChannelSetup,
  ChatRef,
  Extras,
  Inbox,
  IncomingMessage,
  MenuItem,
  OutgoingMessage,
  SendOptions,
  SendResult,
  WebhookRequest,
} from '#channel';
import type { BotConfig } from '#config';
import type { Chat } from '#db';
import { Outage } from '#errors';
import { clip } from '#text';
import { accountIdOf } from './account.js';
import { Albums } from './albums.js';
import { chatRef, TELEGRAM } from './chats.js';
import { Clients } from './clients.js';
import { hasCode, isBadToken } from './errors.js';
import { Pacer } from './pacer.js';
import { Receiver } from './receiver.js';
import { Sender } from './sender.js';
import { UpdateReader } from './update-reader.js';

const TOAST_LIMIT = 200;
const DESCRIPTION_LIMIT = 256;
/** Telegram shows the indicator for five seconds. */
const TYPING_MS = 4500;

@Module({ providers: [Albums, Clients, Pacer, Receiver, Sender, UpdateReader] })
export class TelegramChannel implements Channel {
  readonly name = TELEGRAM;
  readonly showsStoredPosts = false;
  readonly accountIdOf = accountIdOf;

  constructor(
    private readonly clients: Clients,
    private readonly receiver: Receiver,
    private readonly sender: Sender,
    private readonly albums: Albums,
  ) {}

  static async loadSetup(): Promise<ChannelSetup> {
    return (await import('./setup/index.js')).setup;
  }

  /** Telegram's ids need no prefix, because owners type them into settings as Telegram shows them. */
  chatFor(reference: string): ChatRef | undefined {
    const id = reference.replace(/^telegram:/, '');
    return id.includes(':') ? undefined : chatRef(id);
  }

  hasAccount(bot: BotConfig): boolean {
    return accountIdOf(bot) !== undefined;
  }

  async isMember(bot: BotConfig, { externalId }: Chat): Promise<boolean | undefined> {
    if (!this.hasAccount(bot)) return false;
    try {
      const { status } = await (
        await this.clients.api(bot)
      ).getChatMember(Number(externalId), Number(accountIdOf(bot)));
      return status !== 'left' && status !== 'kicked';
    } catch (error) {
      return hasCode(error, 400, 403) || isBadToken(error) ? false : undefined;
    }
  }

  /** Telegram refuses "typing" exactly when it would refuse a message. */
  async canReach(bot: BotConfig, { externalId }: ChatRef): Promise<boolean> {
    try {
      return await (await this.clients.api(bot)).sendChatAction(Number(externalId), 'typing');
    } catch (error) {
      if (hasCode(error, 400, 403) || isBadToken(error)) return false;
      throw new Outage('Telegram does not answer.');
    }
  }

  /** Only supergroups do, and their ids begin with -100. */
  sharesMessageIds({ externalId }: Chat): boolean {
    return externalId.startsWith('-100');
  }

  listen(bot: BotConfig, inbox: Inbox, signal: AbortSignal): Promise<void> {
    return this.receiver.listen(bot, inbox, signal);
  }

  receiveWebhook(bot: BotConfig, request: WebhookRequest, inbox: Inbox): Promise<void> {
    return this.receiver.receiveWebhook(bot, request, inbox);
  }

  async setMenu(bot: BotConfig, menu: MenuItem[]): Promise<void> {
    const commands = menu.map((item) => ({ ...item, description: item.description.slice(0, DESCRIPTION_LIMIT) }));
    await (await this.clients.api(bot)).setMyCommands(commands);
  }

  isAnsweredWithAlbum(bot: BotConfig, message: IncomingMessage): Promise<boolean> {
    return this.albums.isAnsweredWithAnother(bot, message);
  }

  photosOf(bot: BotConfig, message: Extras): Promise<string[]> {
    return this.albums.photosOf(bot, message);
  }

  download(bot: BotConfig, fileId: string): Promise<Buffer | undefined> {
    return this.clients.download(bot, fileId);
  }

  send(bot: BotConfig, chat: Chat, message: OutgoingMessage, options: SendOptions): Promise<SendResult> {
    return this.sender.send(bot, chat, message, options);
  }

  async sendAlarm(bot: BotConfig, { externalId }: ChatRef, text: string): Promise<void> {
    await (await this.clients.api(bot)).sendMessage(Number(externalId), text);
  }

  /** Telegram refuses a late or repeated answer, which does no harm. */
  async answerTap(bot: BotConfig, tapId: string, toast?: string): Promise<void> {
    const text = toast ? clip(toast, TOAST_LIMIT) : undefined;
    await this.clients.attempt(bot, (api) => api.answerCallbackQuery(tapId, { text }));
  }

  /** The indicator carries no text, so it needs neither the guardrail nor pacing. */
  startTyping(bot: BotConfig, { externalId }: Chat, topic: number): () => void {
    const where = { message_thread_id: topic || undefined };
    const show = () => void this.clients.attempt(bot, (api) => api.sendChatAction(Number(externalId), 'typing', where));
    show();
    const timer = setInterval(show, TYPING_MS);
    return () => clearInterval(timer);
  }
}
