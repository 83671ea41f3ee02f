import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Failures } from './failures.js';
import { Fitness } from './fitness.js';
import { Guardrail } from './guardrail.js';
import { Rejections } from './rejections.js';
import { Release } from './release.js';
import { Reviewer } from './reviewer.js';
import { SourceCheck } from './source-check.js';

@Module({ providers: [Failures, Fitness, Rejections, Release, Reviewer, SourceCheck], controllers: [Guardrail] })
class GuardrailModule {}

export const service: ServiceApp = { module: GuardrailModule };
