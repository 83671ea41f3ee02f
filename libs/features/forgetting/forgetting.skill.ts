import { Module } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, every, handleJob, type JobHandler } from '#bus';
import { field, Settings } from '#config';
import { turnsErasedSinceBackup, turnsOlderThan } from '#conversations';
import { Db, type Erasure, type Lifecycle, type Restoration, type Tx } from '#db';
import { Refusal } from '#errors';
import { type Caller, chatOf, defineOperation, Lifecycles, type Operation, type Skill, userOf } from '#skill';
import { Clock, DAY_MS, HOUR_MS } from '#time';
import { Journal } from './journal.js';
import { MemberEraser } from './member-eraser.js';

const TURNS_AT_ONCE = 5000;
const CONFIRM = 'forgetting.confirm';

const RETENTION_SETTINGS = { RETENTION_DAYS: field.positiveCount.default(90) };
const EXPIRE = defineJob({ name: 'forgetting.expire', host: 'consolidator', payload: z.object({}) });

function parse(args: string) {
  const match = /^(?:me|all|everything)?\s*(yes)?[.!]?$/i.exec(args);
  // Other words are refused, because "/forget the last thing" must not delete everything.
  if (!match)
    throw new Refusal('/forget deletes everything that you have said to the bots. If you mean that, send it alone.');
  return { isConfirmed: match[1] !== undefined };
}

/** Conversations are deleted when they grow old, or when a member asks. */
@Module({ providers: [Journal, MemberEraser] })
export class ForgettingSkill implements Skill {
  readonly name = 'forgetting';
  readonly host = 'consolidator';
  readonly everyBot = true;
  readonly jobs: JobHandler[];
  readonly lifecycle: Lifecycle = { afterRestore: (tx, restoration) => this.replay(tx, restoration) };
  private readonly retentionMs: number;

  constructor(
    settings: Settings,
    private readonly db: Db,
    private readonly lifecycles: Lifecycles,
    private readonly eraser: MemberEraser,
    private readonly journal: Journal,
    private readonly clock: Clock,
  ) {
    this.retentionMs = settings.section(RETENTION_SETTINGS).RETENTION_DAYS * DAY_MS;
    this.jobs = [handleJob(EXPIRE, { next: every(HOUR_MS), run: () => this.expireAll() }), eraser.job];
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'forgetting.forget',
      description: 'Delete all that you have said to the bots, and what they learned from you alone',
      input: z.object({ isConfirmed: z.boolean() }),
      access: { personal: true },
      writes: true,
      command: { name: 'forget', parse },
      // Tapping /forget in somebody else's message sends it, so the bare command only asks for confirmation.
      run: async ({ isConfirmed }, caller) => {
        if (isConfirmed) return { text: await this.forgetCaller(caller) };
        const input = { userId: userOf(caller), askedIn: chatOf(caller).update.turnId };
        return {
          text: 'This deletes all that you have said to the bots, in every chat, and cannot be undone. To go ahead, tap the button or send "/forget yes".',
          buttons: [[{ label: 'Forget me', operation: CONFIRM, input, style: 'danger' as const }]],
        };
      },
      render: (reply) => reply,
    }),
    defineOperation({
      name: CONFIRM,
      description: 'Confirm your own /forget',
      input: z.object({ userId: z.string(), askedIn: z.uuid() }),
      access: { personal: true },
      writes: true,
      run: ({ userId, askedIn }, caller) => {
        if (userId !== caller.userId) throw new Refusal('That button is for the person who asked.', 'forbidden');
        return this.forgetCaller(caller, askedIn);
      },
      render: (text) => ({ text }),
    }),
  ];

  /** Repeats each erasure that happened after the backup was made. */
  private async replay(tx: Tx, { hasReplaced, knowsHistory }: Restoration): Promise<void> {
    const replaced = hasReplaced
      ? await tx.$queryRaw<Erasure[]>`SELECT id, "userId" FROM fleet_replaced."Erasure"`
      : [];
    for (const erasure of [...replaced, ...(await this.journal.read())])
      if (!(await tx.erasure.count({ where: { id: erasure.id } }))) await this.eraser.erase(tx, erasure);
    if (!knowsHistory) return;
    // Also erase the turns that expired after the backup, or were forgotten by a release that did not record erasures.
    await this.lifecycles.eraseTurns(tx, { ids: await turnsErasedSinceBackup(tx) });
  }

  private async forgetCaller(caller: Caller, askedIn?: string): Promise<string> {
    const erasure = { id: chatOf(caller).update.turnId, userId: userOf(caller) };
    const { messages, reports } = await this.eraser.erase(caller.db, erasure, askedIn);
    this.db.afterCommit(caller.db, () => this.journal.add(erasure));
    const gone = [
      `${messages} message${messages === 1 ? '' : 's'} of yours`,
      ...reports.flatMap((part) => part.gone ?? []),
    ];
    return [
      `Done. The bots have forgotten ${new Intl.ListFormat('en').format(gone)}.`,
      "What Telegram itself shows is still there, and so is anything that you added to the team's records.",
      ...reports.flatMap(({ kept }) => kept ?? []),
    ].join(' ');
  }

  private async expireAll(): Promise<void> {
    const cutoff = new Date(Math.max(0, this.clock.now() - this.retentionMs));
    for (;;) {
      const ids = await turnsOlderThan(this.db, cutoff, TURNS_AT_ONCE);
      if (ids.length === 0) break;
      await this.db.transact((tx) => this.lifecycles.eraseTurns(tx, { ids }));
    }
    await this.lifecycles.expire(this.db, cutoff);
  }
}
