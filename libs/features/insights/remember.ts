import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isPrivateChat } from '#bots';
import { Refusal } from '#errors';
import { chatOf, defineOperation, type Operation } from '#skill';
import { Candidates, cleanTags } from './candidates.js';
import { shared } from './scope.js';
import { sensitiveMatterIn } from './sensitive.js';
import { LONGEST_INSIGHT, oneLine } from './settings.js';
import { InsightsLifecycle, lockInsights } from './lifecycle.js';

const RELEASE = 'insights.release';
const UNDO = 'insights.undo';

@Injectable()
export class Remember {
  constructor(
    private readonly candidates: Candidates,
    private readonly lifecycle: InsightsLifecycle,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'insights.remember',
      description: 'Teach the bots something',
      input: z.object({ text: z.string() }),
      access: { role: 'owner' },
      writes: true,
      command: { name: 'remember', usage: '<what>', parse: (text) => ({ text }) },
      run: async (input, caller) => {
        const text = oneLine(input.text);
        if (!text) throw new Refusal('Say what to remember.');
        if (text.length > LONGEST_INSIGHT) throw new Refusal(`Keep it within ${LONGEST_INSIGHT} characters.`);
        const matter = sensitiveMatterIn(text);
        if (matter) throw new Refusal(`I won't keep that: it looks like ${matter}.`, 'conflict');

        const { bot, chat, update } = chatOf(caller);
        const lesson = { text, tags: cleanTags(text.match(/(?<=\s#|^#)\p{L}[\p{L}\d_:]*/gu) ?? []), explicit: true };
        await this.candidates.store(caller.db, update.turnId, { bot, chat, roles: caller.roles }, lesson);
        return { id: update.turnId, staysHere: isPrivateChat(chat) };
      },
      render: ({ id, staysHere }) => {
        const undo = { label: 'Undo', operation: UNDO, input: { id } };
        return staysHere
          ? {
              text: 'Noted. It is used in this chat only, unless you share it.',
              buttons: [[{ label: 'Share with every bot', operation: RELEASE, input: { id } }, undo]],
            }
          : { text: 'Noted. Every bot knows it now.', buttons: [[undo]] };
      },
    }),
    defineOperation({
      name: UNDO,
      description: 'Take back something that was remembered',
      input: z.object({ id: z.uuid() }),
      access: { role: 'owner' },
      writes: true,
      run: async ({ id }, { db }) => {
        await lockInsights(db);
        const note = await db.candidate.findUnique({ where: { id }, include: { insight: true } });
        // An insight that was there before the note stays.
        if (note?.insight && note.insight.promotedAt > note.createdAt) await this.lifecycle.erase(db, note.insight);
        await db.candidate.deleteMany({ where: { id } });
        return 'Forgotten.';
      },
    }),
    defineOperation({
      name: RELEASE,
      description: 'Let something that was remembered in private leave its chat',
      input: z.object({ id: z.uuid() }),
      access: { role: 'owner' },
      writes: true,
      run: async ({ id }, { db }) => {
        await lockInsights(db);
        const [candidate] = await db.candidate.updateManyAndReturn({ where: { id }, data: { private: false } });
        if (!candidate) throw new Refusal('That has been forgotten.', 'not_found');
        if (candidate.insightId) await db.insight.update({ where: { id: candidate.insightId }, data: shared() });
        return 'Shared with every bot.';
      },
    }),
  ];
}
