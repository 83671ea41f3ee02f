import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, getChat, type Place } from '#bots';
import type { BotConfig } from '#config';
import { Turns } from '#conversations';
import { Refusal } from '#errors';
import { Announcements } from '#features/farcaster';
import type { Evidence } from '#posts';
import { lookUp, nameKey, nearest, Records } from '#records';
import { type Caller, chatOf, defineOperation, type Operation, Writer } from '#skill';
import { Clock, DAY_MS } from '#time';

const TASK = `The owner wants you to post in your group. Write that post as the request describes, in your own voice. Use the records only where the request calls for them.`;
const ROWS_PER_TABLE = 8;
const RECENT_TURNS = 3;
const LIFE_MS = 7 * DAY_MS;

/** A post in any bot's voice, which reaches that bot's group only through the owner's approval. */
@Injectable()
export class Drafts {
  constructor(
    private readonly bots: Bots,
    private readonly turns: Turns,
    private readonly records: Records,
    private readonly writer: Writer,
    private readonly announcements: Announcements,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'concierge.draft',
      description: 'Have any bot draft a post for its group, for you to approve',
      input: z.object({
        bot: z.string().max(100),
        about: z.string().trim().min(1, 'say what the post is about').max(4096).describe('all that the post must say'),
      }),
      access: { role: 'owner', chat: 'dm' },
      usesModel: true,
      tool: true,
      command: { name: 'draft', usage: '<bot> <what to say>', parse: (args) => this.parse(args) },
      run: ({ bot, about }, caller) => this.draft(this.named(bot) ?? this.bots.get(bot), about, caller),
    }),
  ];

  private named(typed: string): BotConfig | undefined {
    const [bot, another] = nearest(typed, this.bots.all);
    return another ? undefined : bot;
  }

  /** The bot's name may be typed as two words: "Event Crew" for event-crew. */
  private parse(args: string) {
    const [head = '', two = ''] = /^(\S+\s+\S+)\s*/.exec(args) ?? [];
    if (this.bots.all.some(({ name }) => nameKey(name) === nameKey(two)))
      return { bot: two, about: args.slice(head.length) };
    const [first = '', bot = ''] = /^(\S*)\s*/.exec(args) ?? [];
    return { bot, about: args.slice(first.length) };
  }

  private async draft(bot: BotConfig, about: string, caller: Caller): Promise<string> {
    const { turnId } = chatOf(caller).update;
    if ((await this.bots.status(bot.name)) !== 'active')
      throw new Refusal(`${bot.name} is read-only. Send /resume ${bot.name} first.`, 'conflict');
    const place = await this.announcements.audience(bot, caller);
    const key = `${turnId}/draft/${bot.name}/${createHash('sha256').update(about).digest('base64url')}`;
    const { generation, ...content } = await this.writer.write(
      { bot, purpose: 'draft', key, turnId },
      { task: TASK, request: about, facts: await this.recordsFor(bot, place, caller) },
    );
    // A model may have written `about`, so it is not evidence. The owner's own messages are, though the drafting bot
    // does not see them.
    const evidence = [...generation.evidence, ...(await this.ownersWords(caller))];
    await this.announcements.propose(key, bot, place, {
      ...content,
      generation: { ...generation, evidence },
      expiresAt: this.clock.fromNow(LIFE_MS),
    });
    return `${bot.name} has drafted it. Its card follows once it is checked, and nothing is posted until you tap Send.`;
  }

  /** The records that the bot may read in that group. */
  private async recordsFor(bot: BotConfig, { chatId }: Place, { db }: Caller): Promise<string[]> {
    const { team } = await getChat(db, chatId);
    const tables = this.records
      .tables(db)
      .filter((table) => table.bot === bot.name && (team || !table.collection.private));
    return Promise.all(
      tables.map(
        async (table) => `${table.collection.name}:\n${(await lookUp(table, { limit: ROWS_PER_TABLE })).text}`,
      ),
    );
  }

  private async ownersWords(caller: Caller): Promise<Evidence[]> {
    const { bot, chatId, topic, update } = chatOf(caller);
    const past = await this.turns.history({ bot: bot.name, chatId, topic, limit: RECENT_TURNS });
    return [...past, update].map(({ text, forwarded }) =>
      forwarded
        ? { text, source: 'outside', about: 'forwarded by the owner' }
        : { text, source: 'trusted', about: "the owner's words" },
    );
  }
}
