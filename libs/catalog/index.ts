import type { Type } from '@nestjs/common';
import { AccessSkill } from '#features/access';
import { BackupsSkill } from '#features/backups';
import { BattlesSkill } from '#features/battles';
import { BoardSkill, SprintsSkill } from '#features/board';
import { CalendarSkill } from '#features/calendar';
import { ConciergeSkill } from '#features/concierge';
import { CorrectionsSkill } from '#features/facts';
import { ForgettingSkill } from '#features/forgetting';
import { InsightsSkill } from '#features/insights';
import { CodingSkill } from '#features/coding';
import { DecisionsSkill } from '#features/decisions';
import { DeliveriesSkill } from '#features/deliveries';
import { FeedsSkill } from '#features/feeds';
import { KnowledgeSkill } from '#features/knowledge';
import { LivenessSkill } from '#features/liveness';
import { FarcasterSkill } from '#features/farcaster';
import { MagnetsSkill } from '#features/magnets';
import { ScheduleSkill } from '#features/schedule';
import { OverviewSkill } from '#features/overview';
import { PersonasSkill } from '#features/personas';
import { PlaygroundSkill } from '#features/playground';
import { ResearchSkill } from '#features/research';
import { SignInSkill } from '#features/sign-in';
import { SpendSkill } from '#features/spend';
import { TracesSkill } from '#features/traces';
import { StockSkill } from '#features/stock';
import { UpkeepSkill } from '#features/upkeep';
import { RecordsSkill } from '#records';
import type { Skill } from '#skill';

/** Every skill. /help lists their commands in this order. */
export const CATALOG: Type<Skill>[] = [
  AccessSkill,
  DecisionsSkill,
  DeliveriesSkill,
  RecordsSkill,
  ScheduleSkill,
  BattlesSkill,
  MagnetsSkill,
  FarcasterSkill,
  ConciergeSkill,
  BoardSkill,
  SprintsSkill,
  StockSkill,
  CalendarSkill,
  KnowledgeSkill,
  CodingSkill,
  ResearchSkill,
  FeedsSkill,
  OverviewSkill,
  PersonasSkill,
  PlaygroundSkill,
  SignInSkill,
  SpendSkill,
  TracesSkill,
  BackupsSkill,
  LivenessSkill,
  CorrectionsSkill,
  InsightsSkill,
  ForgettingSkill,
  UpkeepSkill,
];
