import { setTimeout as sleep } from 'node:timers/promises';
import type { Document, Chat, PhotoSize, Update, User } from 'grammy/types';
import { type Exchange, FakeServer } from '../fake-server.js';
import { type FakeBot, FakeChat, type Network } from './fake-chat.js';
import { BotApiError, badRequest, editMessage, floodWait, type MessageParams, postMessage } from './messages.js';
import { readParams } from './params.js';

interface Params extends MessageParams {
  chat_id?: number | string;
  user_id?: number;
  offset?: number;
  limit?: number;
  timeout?: number;
  url?: string;
  secret_token?: string;
  file_id?: string;
  callback_query_id?: string;
  commands?: FakeBot['menu'];
}

export interface TelegramCall {
  bot: FakeBot;
  method: string;
  params: Params;
  at: number;
}

/** `drop` does the work and closes the connection; `hang` does it and never answers. */
export type Fault = 'drop' | 'hang' | { code: number; description: string; parameters?: object };

/** A Bot API that refuses what the real one refuses. */
export class FakeTelegram extends FakeServer implements Network {
  readonly calls: TelegramCall[] = [];
  readonly toasts = new Map<string, string>();
  /** Answers 429 to a send that is over Telegram's flood limits, and counts it. */
  enforcesFloodLimits = false;
  floods = 0;
  private readonly bots = new Map<string, FakeBot>();
  private readonly chats = new Map<string, FakeChat>();
  private readonly files = new Map<string, Buffer>();
  private readonly saboteurs: ((call: TelegramCall) => Fault | undefined)[] = [];

  constructor(private readonly now = () => Date.now()) {
    super();
  }

  date(): number {
    return Math.floor(this.now() / 1000);
  }

  /** The account of that name, made on first use. */
  bot(name: string): FakeBot {
    let bot = this.bots.get(name);
    if (!bot) {
      const id = 7_000_000_001 + this.bots.size;
      const user = { id, is_bot: true, first_name: name, username: `${name.replaceAll('-', '')}_bot` };
      bot = {
        name,
        user,
        token: `${id}:${'madeUp'.repeat(6).slice(0, 35)}`,
        privacy: false,
        menu: [],
        pending: [],
        lastUpdateId: 800,
      };
      this.bots.set(name, bot);
    }
    return bot;
  }

  group(
    botNames: string[],
    {
      type = 'supergroup',
      forum = false,
      id = 0,
    }: { type?: 'group' | 'supergroup'; forum?: boolean; id?: number } = {},
  ): FakeChat {
    const chatId = id || (type === 'supergroup' ? -1_002_000_000_000 : -4_000_000) - this.chats.size;
    const chat = { id: chatId, type, title: `Group ${this.chats.size}`, is_forum: forum || undefined } as Chat;
    const group = new FakeChat(
      this,
      chat,
      botNames.map((name) => this.bot(name)),
    );
    this.chats.set(String(chatId), group);
    return group;
  }

  /** A person's private chat with a bot. `started`: they have opened it, so the bot may write. */
  dm(botName: string, { id, first_name }: User, started = true): FakeChat {
    const key = `${botName}/${id}`;
    const chat = this.chats.get(key) ?? new FakeChat(this, { id, type: 'private', first_name }, [this.bot(botName)]);
    this.chats.set(key, chat);
    chat.started ||= started;
    return chat;
  }

  /** Turns a basic group into a supergroup. Without `notify`, the bots learn of it only when a send is refused. */
  upgrade(group: FakeChat, notify = true): FakeChat {
    const successor = this.group(group.bots.map(({ name }) => name));
    group.upgradedTo = successor;
    for (const bot of notify ? group.bots : []) {
      const message = {
        message_id: group.nextMessageId(bot),
        date: this.date(),
        chat: group.chat,
        migrate_to_chat_id: successor.id,
      };
      this.deliver(bot, { message } as Update);
    }
    return successor;
  }

  /** The `photo` field for a message that carries these bytes. */
  photo(bytes: Buffer): PhotoSize[] {
    const id = `file${this.files.size}`;
    this.files.set(id, bytes);
    return [{ file_id: id, file_unique_id: id, width: 800, height: 600 }];
  }

  /** The `document` field for a message that carries this file. */
  document(name: string, bytes: Buffer): Document {
    const id = `file${this.files.size}`;
    this.files.set(id, bytes);
    return { file_id: id, file_unique_id: id, file_name: name, file_size: bytes.length };
  }

  deliver(bot: FakeBot, content: Omit<Update, 'update_id'> & { update_id?: number }): Update {
    const update = { update_id: ++bot.lastUpdateId, ...content };
    if (bot.webhook) void this.push(bot, update);
    else bot.pending.push(update);
    bot.wake?.('update');
    return update;
  }

  /** Asks `saboteur` about every call from now on. */
  sabotage(saboteur: (call: TelegramCall) => Fault | undefined): void {
    this.saboteurs.push(saboteur);
  }

  /** Spoils the next calls of a method in a chat, one fault each. */
  failNext(method: string, chat: FakeChat, ...faults: Fault[]): void {
    this.sabotage((call) =>
      call.method === method && Number(call.params.chat_id) === chat.id ? faults.shift() : undefined,
    );
  }

  protected async handle(exchange: Exchange): Promise<void> {
    const { url, response, json } = exchange;
    const [, isFile, token, method = ''] = /^\/(file\/)?bot([^/]+)\/(.+)$/.exec(decodeURIComponent(url.pathname)) ?? [];
    try {
      const bot = [...this.bots.values()].find((candidate) => candidate.token === token);
      if (!bot) throw new BotApiError(401, 'Unauthorized');
      if (isFile) return void response.end(this.files.get(method));

      const call = { bot, method, params: readParams(exchange) as Params, at: performance.now() };
      this.calls.push(call);
      const fault = this.saboteurs.reduce<Fault | undefined>((found, saboteur) => found ?? saboteur(call), undefined);
      if (typeof fault === 'object') throw new BotApiError(fault.code, fault.description, fault.parameters);
      const result = await this.run(call, exchange);
      if (fault === 'drop') response.destroy();
      else if (!fault) json(200, { ok: true, result });
    } catch (error) {
      if (!(error instanceof BotApiError)) throw error;
      json(error.code, { ok: false, error_code: error.code, description: error.message, parameters: error.parameters });
    }
  }

  private run({ bot, method, params }: TelegramCall, exchange: Exchange): unknown {
    switch (method) {
      case 'getMe':
        return { ...bot.user, can_join_groups: true, can_read_all_group_messages: !bot.privacy };
      case 'getUpdates':
        return this.poll(bot, params, exchange);
      case 'getWebhookInfo':
        return { url: bot.webhook?.url ?? '', has_custom_certificate: false, pending_update_count: bot.pending.length };
      case 'setWebhook':
        if (!/^[\w-]{1,256}$/.test(params.secret_token ?? 'none'))
          throw badRequest('secret token contains unallowed characters');
        bot.webhook = { url: params.url ?? '', secret: params.secret_token };
        for (const update of bot.pending.splice(0)) void this.push(bot, update);
        return true;
      case 'deleteWebhook':
        bot.webhook = undefined;
        return true;
      case 'setMyCommands':
        if (params.commands?.some(({ command }) => !/^[a-z0-9_]{1,32}$/.test(command)))
          throw badRequest('BOT_COMMAND_INVALID');
        bot.menu = params.commands ?? [];
        return true;
      case 'getFile':
        if (!this.files.has(params.file_id ?? '')) throw badRequest('invalid file_id');
        return { file_id: params.file_id, file_unique_id: params.file_id, file_path: params.file_id };
      case 'answerCallbackQuery':
        if ((params.text?.length ?? 0) > 200) throw badRequest('MESSAGE_TOO_LONG');
        this.toasts.set(params.callback_query_id ?? '', params.text ?? '');
        return true;
      default:
        return this.runInChat(bot, method, params);
    }
  }

  private runInChat(bot: FakeBot, method: string, params: Params): unknown {
    const chat = this.chatFor(bot, params);
    switch (method) {
      case 'sendChatAction':
        return true;
      case 'getChat':
        return chat.chat;
      case 'getChatMember':
        return { status: 'member', user: { id: params.user_id, is_bot: false, first_name: 'Member' } };
      case 'sendMessage':
      case 'sendPhoto':
      case 'sendDocument': {
        const seconds = this.enforcesFloodLimits ? floodWait(bot, chat, [...this.chats.values()]) : 0;
        if (seconds > 0 && ++this.floods)
          throw new BotApiError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });
        const file = params.file && { ...params.file, kind: method === 'sendPhoto' ? 'photo' : 'document' };
        return chat.asMessage(postMessage(bot, chat, { ...params, file }));
      }
      case 'editMessageText':
      case 'editMessageCaption':
        return chat.asMessage(editMessage(bot, chat, params, method === 'editMessageCaption'));
      default:
        throw new BotApiError(404, 'Not Found');
    }
  }

  private chatFor(bot: FakeBot, { chat_id }: Params): FakeChat {
    const isPrivate = Number(chat_id) > 0;
    const chat = this.chats.get(isPrivate ? `${bot.name}/${chat_id}` : String(chat_id));
    if (isPrivate && !chat?.started)
      throw new BotApiError(403, "Forbidden: bot can't initiate conversation with a user");
    if (!chat) throw badRequest('chat not found');
    if (!chat.bots.includes(bot)) throw new BotApiError(403, 'Forbidden: bot is not a member of the supergroup chat');
    if (chat.upgradedTo)
      throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: chat.upgradedTo.id });
    return chat;
  }

  private async poll(
    bot: FakeBot,
    { offset = 0, limit = 100, timeout = 0 }: Params,
    { response }: Exchange,
  ): Promise<Update[]> {
    if (bot.webhook)
      throw new BotApiError(
        409,
        "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first",
      );
    bot.wake?.('conflict');
    bot.pending = bot.pending.filter(({ update_id }) => update_id >= offset);
    if (bot.pending.length === 0 && timeout > 0) {
      const reason = await new Promise<string | undefined>((resolve) => {
        bot.wake = resolve;
        setTimeout(() => resolve(undefined), timeout * 1000).unref();
        response.once('close', () => resolve(undefined));
      });
      if (reason === 'conflict')
        throw new BotApiError(
          409,
          'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running',
        );
    }
    return bot.pending.slice(0, limit);
  }

  private async push(bot: FakeBot, update: Update): Promise<void> {
    for (let tries = 0; bot.webhook && tries < 100; tries++) {
      const headers = {
        'content-type': 'application/json',
        'x-telegram-bot-api-secret-token': bot.webhook.secret ?? '',
      };
      const answer = await fetch(bot.webhook.url, { method: 'POST', headers, body: JSON.stringify(update) }).catch(
        () => undefined,
      );
      if (answer?.ok) return;
      await sleep(200, undefined, { ref: false });
    }
  }
}
