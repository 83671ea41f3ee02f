import { Global, Module } from '@nestjs/common';
import { Posts } from './posts.js';

const SERVICES = [Posts];

@Global()
@Module({ providers: SERVICES, exports: SERVICES })
export class PostsModule {}
