import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { CardCheck } from './card-check.js';
import { Escalations } from './escalation.js';
import { PersonaFiles } from './persona-files.js';
import { Prompts } from './prompt.js';
import { Responder } from './responder.js';
import { ToolLoop } from './tool-loop.js';
import { Tools } from './tools.js';

@Module({ providers: [Prompts, Tools, CardCheck, ToolLoop, Escalations, PersonaFiles], controllers: [Responder] })
class ResponderModule {}

export const service: ServiceApp = { module: ResponderModule };
