import { Global, Module } from '@nestjs/common';
import { Approvals } from './approvals.js';
import { KindRegistry } from './kind-registry.js';
import { ApprovalsLifecycle } from './lifecycle.js';
import { PostApproval } from './post-approval.js';
import { ApprovalStateMachine } from './state-machine.js';

const SERVICES = [Approvals, ApprovalsLifecycle, PostApproval];

@Global()
@Module({ providers: [...SERVICES, ApprovalStateMachine, KindRegistry], exports: SERVICES })
export class ApprovalsModule {}
