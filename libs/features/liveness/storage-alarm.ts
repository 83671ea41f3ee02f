import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Bots, People } from '#bots';
import { Channels } from '#channel';
import { Log, Settings } from '#config';
import { Db } from '#db';
import { Posts } from '#posts';
import { redactSecrets } from '#secrets';
import { clip } from '#text';
import { Clock, HOUR_MS, pause } from '#time';
import { Storage, type StorageProblem } from './storage.js';

const CHECK_MS = 5000;
/** A restart of Postgres takes fewer checks than this, and raises no alarm. */
const CHECKS_BEFORE_ALARM = 3;
const REPEAT_MS = 6 * HOUR_MS;

/**
 * Tells the owner that the disk is filling up, or that nothing can be stored. Alerts and jobs are rows in Postgres,
 * so this runs on a timer, and sends the "nothing can be stored" alarm straight through the channel.
 */
@Injectable()
export class StorageAlarm implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private ownerId: string | null = null;
  private failedChecks = 0;
  private raisedAt = -Infinity;

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly bots: Bots,
    private readonly people: People,
    private readonly channels: Channels,
    private readonly posts: Posts,
    private readonly storage: Storage,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    void this.watch(this.stopping.signal);
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.check().catch((error: unknown) => this.log.warn('storage not checked', { error }));
      await pause(CHECK_MS, signal);
    }
  }

  private async check(): Promise<void> {
    // Remember the owner's id, so that the alarm can still be sent when Postgres is down.
    this.ownerId = (await this.people.fleet().catch(() => undefined))?.ownerId ?? this.ownerId;
    const problems = await this.storage.problems();
    if (problems.some(({ kind }) => kind !== 'disk_low')) {
      if (++this.failedChecks >= CHECKS_BEFORE_ALARM && this.clock.now() - this.raisedAt > REPEAT_MS)
        await this.raise(problems);
      return;
    }
    this.failedChecks = 0;
    this.raisedAt = -Infinity;
    for (const { text } of problems) {
      const content = { text: `${text} Free some space: when it is full, no bot can answer.` };
      await this.posts.alert(this.db, `disk:${this.clock.today(this.settings.zone)}`, content);
    }
  }

  private async raise(problems: StorageProblem[]): Promise<void> {
    const lines = problems.map(({ text, cause }) => (cause ? `${text}\n${clip(redactSecrets(cause), 300)}` : text));
    this.log.error('nothing can be stored', { problems });
    if (!this.ownerId) return;
    const chat = this.channels.chatFor(this.ownerId);
    const channel = this.channels.of(chat);
    for (const bot of this.bots.messengers.filter((one) => channel.hasAccount(one))) {
      try {
        await channel.sendAlarm?.(bot, chat, lines.join('\n'));
        this.raisedAt = this.clock.now();
        return;
      } catch (error) {
        this.log.warn('the owner was not reached', { bot: bot.name, error });
      }
    }
  }
}
