import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Fitness } from './fitness.js';
import { Guardrail } from './guardrail.js';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';
import { SourceCheck } from './source-check.js';

@Module({ providers: [Reviewer, Rejections, Fitness, SourceCheck], controllers: [Guardrail] })
class GuardrailModule {}

export const service: ServiceApp = { module: GuardrailModule };
