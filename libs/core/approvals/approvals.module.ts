import { Global, Module } from '@nestjs/common';
import { Approvals } from './approvals.js';
import { ApprovalsLifecycle } from './lifecycle.js';
import { PostApproval } from './post-approval.js';

const SERVICES = [Approvals, ApprovalsLifecycle, PostApproval];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class ApprovalsModule {}
