import { Module } from '@nestjs/common';
import { StorageAlarm } from './storage-alarm.js';

@Module({ providers: [StorageAlarm] })
export class LivenessWorkers {}
