import { Module } from '@nestjs/common';
import type { ServiceApp } from '#config';
import { Classifier } from './classifier.js';
import { Gate } from './gate.js';
import { PreScreen } from './pre-screen.js';
import { Router } from './router.js';

@Module({ providers: [Router, Gate, PreScreen], controllers: [Classifier] })
class ClassifierModule {}

export const service: ServiceApp = { module: ClassifierModule };
