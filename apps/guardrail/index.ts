import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Guardrail } from './guardrail.js';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';

@Module({ providers: [Reviewer, Rejections], controllers: [Guardrail] })
class GuardrailModule {}

export const service: ServiceApp = { module: GuardrailModule };
