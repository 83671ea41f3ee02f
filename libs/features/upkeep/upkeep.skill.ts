import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Limits } from '#bots';
import { defineJob, every, handleJob, pruneFinishedWork } from '#bus';
import { pruneUpdateKeys } from '#conversations';
import { Db } from '#db';
import { Ledger } from '#models';
import { pruneReceipts, type Skill } from '#skill';
import { Clock, DAY_MS, HOUR_MS, MINUTE_MS } from '#time';

/** Telegram redelivers an update for up to a day. Work that was set aside can be replayed for some days more. */
const REDELIVERY_DAYS = 2;
const REPLAY_DAYS = 7;
const KEY_DAYS = 30;

const chore = (name: string) => defineJob({ name: `upkeep.${name}`, host: 'responder', payload: z.object({}) });

/** Keeps the fleet's own bookkeeping bounded. It calls no model. */
@Injectable()
export class UpkeepSkill implements Skill {
  readonly name = 'upkeep';
  readonly host = 'responder';
  readonly operations = [];
  readonly jobs = [
    handleJob(chore('orphans'), { next: every(MINUTE_MS / 4), run: () => this.ledger.bookOrphans() }),
    handleJob(chore('prune'), { next: every(HOUR_MS), run: () => this.prune() }),
  ];

  constructor(
    private readonly db: Db,
    private readonly ledger: Ledger,
    private readonly limits: Limits,
    private readonly clock: Clock,
  ) {}

  private async prune(): Promise<void> {
    const { db } = this;
    const daysAgo = (days: number) => this.clock.ago(days * DAY_MS);
    await this.limits.prune();
    await pruneReceipts(db, daysAgo(REPLAY_DAYS));
    await pruneFinishedWork(db, daysAgo(KEY_DAYS));
    await pruneUpdateKeys(db, daysAgo(REDELIVERY_DAYS));
    await this.ledger.eraseResponsesBefore(daysAgo(REPLAY_DAYS));
  }
}
