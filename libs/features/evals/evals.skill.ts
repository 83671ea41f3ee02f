import { Module } from '@nestjs/common';
import type { Lifecycle } from '#db';
import type { Operation, Skill } from '#skill';
import { Checks } from './checks.js';
import { OwnCases } from './own-cases.js';
import { EvalRunner } from './runner.js';

/** `fleet eval`, and the owner's own cases for it. */
@Module({ providers: [Checks, EvalRunner, OwnCases] })
export class EvalsSkill implements Skill {
  readonly name = 'evals';
  readonly host = 'admin';
  readonly operations: Operation[];

  /** The owner chose to keep a case, so it outlasts RETENTION_DAYS. It does not outlast /forget. */
  readonly lifecycle: Lifecycle = {
    forget: async (tx, { userId }) => {
      await tx.evalCase.deleteMany({ where: { userId } });
    },
    eraseTurns: async (tx, { ids, answersOnly }) => {
      if (answersOnly) await tx.evalCase.deleteMany({ where: { turnId: { in: ids } } });
    },
  };

  constructor(ownCases: OwnCases) {
    this.operations = ownCases.operations;
  }
}
