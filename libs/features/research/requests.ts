import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots, isPrivateChat } from '#bots';
import { newId } from '#db';
import { Refusal } from '#errors';
import { type Caller, chatOf, defineOperation, userOf } from '#skill';
import { ResearchRuns, TAG } from './runs.js';
import { ResearchSettings } from './settings.js';

const MOST_WAITING = 3;
/** Phones turn two hyphens into a dash. */
const FLAG = /(?<!\S)(?:--|[—–])(long|new)(?!\S)/gi;

const Request = z.object({
  topic: z.string().min(3, 'say what to look into').max(1000, 'use 1000 characters at most'),
  long: z.boolean(),
  new: z.boolean(),
});

function parse(args: string): z.input<typeof Request> {
  const flags = [...args.matchAll(FLAG)].map((match) => match[1]?.toLowerCase());
  const topic = args.replace(FLAG, '').replace(/\s+/g, ' ').trim();
  return { topic, long: flags.includes('long'), new: flags.includes('new') };
}

/** `/research`: an operator's request starts at once, and anyone else's waits for the owner. */
@Injectable()
export class ResearchRequests {
  readonly operation = defineOperation({
    name: 'research.request',
    description: 'Research a topic on the web, and write it up',
    input: Request,
    access: {},
    writes: true,
    usesModel: true,
    command: { name: 'research', usage: '[--long] [--new] <topic>', parse },
    run: (request, caller) => this.request(request, caller),
  });

  constructor(
    private readonly bots: Bots,
    private readonly settings: ResearchSettings,
    private readonly runs: ResearchRuns,
  ) {}

  private async request(request: z.output<typeof Request>, caller: Caller): Promise<string> {
    const { db } = caller;
    const { bot, chat, chatId, topic, update } = chatOf(caller);
    const askerId = userOf(caller);
    const { repo } = this.settings;
    // Called for its check: it throws a Refusal now if the repository has no credentials.
    this.settings.repository(repo);
    // Another bot in the group may be handling the command, so check the research bot's operators too.
    const isTrusted = caller.roles.has('operator') || this.bots.find(this.settings.botName)?.env.OPERATORS.has(askerId);

    const run = await db.researchRun.create({
      data: {
        id: newId(),
        bot: bot.name,
        chatId,
        topic,
        repo,
        subject: request.topic,
        isLong: request.long,
        isForced: request.new,
        askerId,
        askerName: caller.name,
        messageId: update.messageId || null,
        isTrusted,
        isPrivate: isPrivateChat(chat),
        status: 'requested',
      },
    });
    if (isTrusted) return this.runs.start(db, run.id);

    if ((await db.researchRun.count({ where: { askerId, status: 'requested' } })) > MOST_WAITING)
      throw new Refusal(`${MOST_WAITING} of your requests are already waiting for the owner.`, 'limited');
    await this.runs.askOwner(db, run);
    return `${TAG} Research costs money, so I've asked the owner. I'll start when they approve.`;
  }
}
