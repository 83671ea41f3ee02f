import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, every, handleJob } from '#bus';
import { DAY_MS, field, HOUR_MS, Refusal, Settings } from '#config';
import { Db } from '#db';
import { Unlearning } from '#features/insights';
import { Withdrawing } from '#features/knowledge';
import { chatOf, defineOperation, type Operation, type Skill, userOf } from '#skill';
import { Eraser } from './eraser.js';

const TURNS_AT_ONCE = 5000;

const RETENTION_SETTINGS = { RETENTION_DAYS: field.positiveCount.default(90) };
const EXPIRE = defineJob({ name: 'forgetting.expire', host: 'consolidator', payload: z.object({}) });

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Conversations are deleted when they grow old, or when a member asks. */
@Injectable()
export class ForgettingSkill implements Skill {
  readonly name = 'forgetting';
  readonly host = 'consolidator';
  readonly everyBot = true;
  readonly jobs = [handleJob(EXPIRE, { next: every(HOUR_MS), run: () => this.expire() })];
  private readonly retentionMs: number;

  constructor(
    settings: Settings,
    private readonly db: Db,
    private readonly eraser: Eraser,
    private readonly unlearning: Unlearning,
    private readonly withdrawing: Withdrawing,
  ) {
    this.retentionMs = settings.section(RETENTION_SETTINGS).RETENTION_DAYS * DAY_MS;
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'forgetting.forget',
      description: 'Delete all that you have said to the bots, and what they learned from you alone',
      input: z.object({}),
      access: { personal: true },
      writes: true,
      command: {
        name: 'forget',
        parse: (args) => {
          // It cannot be undone, and "/forget the last thing" asks for much less.
          if (!/^(?:me|all|everything)?$/i.test(args))
            throw new Refusal(
              '/forget deletes everything that you have said to the bots. If you mean that, send it alone.',
            );
          return {};
        },
      },
      run: async (_, caller) => {
        const { db } = caller;
        const userId = userOf(caller);
        const turns = await db.turn.findMany({ where: { userId }, select: { id: true } });
        await this.eraser.turns(
          db,
          turns.map(({ id }) => id),
          chatOf(caller).update.turnId,
        );
        await this.eraser.rejections(db, userId);
        const insights = await this.unlearning.member(db, userId);
        const entries = await this.withdrawing.member(db, userId);
        const kept =
          entries > 0
            ? ` The knowledge graph keeps ${counted(entries, 'contribution')} of yours, which a steward can retract.`
            : '';
        const gone = `${counted(Math.max(turns.length - 1, 0), 'message')} of yours and ${counted(insights, 'insight')}`;
        return `Done. The bots have forgotten ${gone}. What Telegram itself shows is still there.${kept}`;
      },
    }),
  ];

  private async expire(): Promise<void> {
    const cutoff = new Date(Math.max(0, Date.now() - this.retentionMs));
    const old = { where: { createdAt: { lt: cutoff } }, select: { id: true }, take: TURNS_AT_ONCE };
    for (let turns; (turns = await this.db.turn.findMany(old)).length > 0;) {
      const ids = turns.map(({ id }) => id);
      await this.db.transact((tx) => this.eraser.turns(tx, ids));
    }
    await this.eraser.lateAnswers(this.db);
    await this.eraser.leftoversBefore(this.db, cutoff);
    await this.unlearning.before(this.db, cutoff);
  }
}
