import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Classifier } from './classifier.js';
import { AccessCheck } from './access-check.js';
import { BotChoice } from './bot-choice.js';
import { PreScreen } from './pre-screen.js';
import { Router } from './router.js';

@Module({ providers: [Router, AccessCheck, BotChoice, PreScreen], controllers: [Classifier] })
class ClassifierModule {}

export const service: ServiceApp = { module: ClassifierModule };
