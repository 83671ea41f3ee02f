import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { RecordEvidence } from '#features/facts';
import { Fitness } from './fitness.js';
import { Guardrail } from './guardrail.js';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';
import { SourceCheck } from './source-check.js';

@Module({ providers: [Reviewer, RecordEvidence, Rejections, Fitness, SourceCheck], controllers: [Guardrail] })
class GuardrailModule {}

export const service: ServiceApp = { module: GuardrailModule };
