import type { Type } from '@nestjs/common';
import { AccessSkill } from '#features/access';
import { BoardSkill, SprintsSkill } from '#features/board';
import { DecisionsSkill } from '#features/decisions';
import { DeliveriesSkill } from '#features/deliveries';
import { ScheduleSkill } from '#features/schedule';
import { UpkeepSkill } from '#features/upkeep';
import { RecordsSkill } from '#records';
import type { Skill } from '#skill';

export const CATALOG: Type<Skill>[] = [
  AccessSkill,
  DecisionsSkill,
  DeliveriesSkill,
  UpkeepSkill,
  RecordsSkill,
  ScheduleSkill,
  BoardSkill,
  SprintsSkill,
];
