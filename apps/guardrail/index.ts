import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { RecordEvidence } from '#features/facts';
import { Guardrail } from './guardrail.js';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';

@Module({ providers: [Reviewer, RecordEvidence, Rejections], controllers: [Guardrail] })
class GuardrailModule {}

export const service: ServiceApp = { module: GuardrailModule };
