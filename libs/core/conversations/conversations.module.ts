import { Global, Module } from '@nestjs/common';
import { Turns } from './turns.js';

const SERVICES = [Turns];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class ConversationsModule {}
