import { Global, Module } from '@nestjs/common';
import { CommandRunner } from './command-runner.js';
import { Hooks } from './hooks.js';
import { Intake } from './intake.js';
import { Invoker } from './invoke.js';
import { Judge } from './judge.js';
import { Lifecycles } from './lifecycles.js';
import { Replies } from './replies.js';
import { Skills } from './skills.js';
import { ToolConfirmation } from './tool-confirmation.js';
import { Unanswered } from './unanswered.js';
import { Withdrawals } from './withdrawals.js';
import { Writer } from './writer.js';

const SERVICES = [
  CommandRunner,
  Hooks,
  Intake,
  Invoker,
  Judge,
  Lifecycles,
  Replies,
  Skills,
  ToolConfirmation,
  Unanswered,
  Withdrawals,
  Writer,
];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class SkillModule {}
