import { Global, Module } from '@nestjs/common';
import { Albums } from './albums.js';
import { Turns } from './turns.js';

const SERVICES = [Albums, Turns];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class ConversationsModule {}
