import { Global, Module } from '@nestjs/common';
import { BotContexts } from './bot-context.js';
import { Bots } from './bots.js';
import { Breaker } from './breaker.js';
import { Chats } from './chats.js';
import { Limits } from './limits.js';
import { People } from './people.js';
import { Personas } from './personas.js';

const SERVICES = [BotContexts, Bots, Breaker, Chats, Limits, People, Personas];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class BotsModule {}
