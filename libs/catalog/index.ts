import type { Type } from '@nestjs/common';
import { AccessSkill } from '#features/access';
import { DecisionsSkill } from '#features/decisions';
import { DeliveriesSkill } from '#features/deliveries';
import { UpkeepSkill } from '#features/upkeep';
import type { Skill } from '#skill';

export const CATALOG: Type<Skill>[] = [AccessSkill, DecisionsSkill, DeliveriesSkill, UpkeepSkill];
