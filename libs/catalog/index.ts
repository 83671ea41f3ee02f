import type { Type } from '@nestjs/common';
import type { ChannelClass, ChannelSetup } from '#channel';
import { PlaygroundChannel } from '#channels/playground';
import { TelegramChannel } from '#channels/telegram';
import { AccessSkill } from '#features/access';
import { BackupsSkill } from '#features/backups';
import { BoardSkill, SprintsSkill } from '#features/board';
import { CalendarSkill } from '#features/calendar';
import { CodingSkill } from '#features/coding';
import { ConciergeSkill } from '#features/concierge';
import { DecisionsSkill } from '#features/decisions';
import { DeliveriesSkill } from '#features/deliveries';
import { EvalsSkill } from '#features/evals';
import { CorrectionsSkill, FactsSkill } from '#features/facts';
import { FarcasterSkill } from '#features/farcaster';
import { FeedsSkill } from '#features/feeds';
import { ForgettingSkill } from '#features/forgetting';
import { InsightsSkill } from '#features/insights';
import { KnowledgeSkill } from '#features/knowledge';
import { LivenessSkill } from '#features/liveness';
import { OverviewSkill } from '#features/overview';
import { PersonasSkill } from '#features/personas';
import { PlaygroundSkill } from '#features/playground';
import { QuestionsSkill } from '#features/questions';
import { ResearchSkill } from '#features/research';
import { ScheduleSkill } from '#features/schedule';
import { SignInSkill } from '#features/sign-in';
import { SpendSkill } from '#features/spend';
import { StockSkill } from '#features/stock';
import { TracesSkill } from '#features/traces';
import { UpkeepSkill } from '#features/upkeep';
import type { ProviderClass } from '#models';
import { BattlesSkill, MagnetsSkill, ZAO_PRESET } from '#presets/zao';
import { AnthropicProvider } from '#providers/anthropic';
import { RecordsSkill } from '#records';
import type { Skill } from '#skill';

/** The community whose names and wording the fleet uses. */
export const PRESET = ZAO_PRESET;

/** Every model provider. The first supplies the default models. */
export const PROVIDERS: ProviderClass[] = [AnthropicProvider];

export const CHANNELS: ChannelClass[] = [TelegramChannel, PlaygroundChannel];

export const channelSetups = (): Promise<ChannelSetup[]> =>
  Promise.all(CHANNELS.flatMap((channel) => channel.loadSetup?.() ?? []));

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
  QuestionsSkill,
  CodingSkill,
  ResearchSkill,
  FeedsSkill,
  OverviewSkill,
  PersonasSkill,
  PlaygroundSkill,
  SignInSkill,
  SpendSkill,
  TracesSkill,
  EvalsSkill,
  BackupsSkill,
  LivenessSkill,
  FactsSkill,
  CorrectionsSkill,
  InsightsSkill,
  ForgettingSkill,
  UpkeepSkill,
];
