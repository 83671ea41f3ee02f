import { Global, Module } from '@nestjs/common';
import { ChatImports } from './files/chat-imports.js';
import { FileRoutes } from './files/file-routes.js';
import { Imports } from './files/imports.js';
import { Records } from './records.js';

const SERVICES = [Records, Imports, FileRoutes, ChatImports];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class RecordsModule {}
