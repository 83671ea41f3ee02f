export { pruneReceipts } from './receipts.js';
export { callerIn, chatOf, ownerCaller, userOf } from './caller.js';
export type { Caller } from './caller.js';
export { chatPrompt, commandsOf, describeSetting, PAST_TEXT_LIMIT } from './chat-prompt.js';
export type { Scene } from './chat-prompt.js';
export { hostsCommands } from './command-host.js';
export { Invoker, refusalFor } from './invoke.js';
export { Intake } from './intake.js';
export { defineOperation, replyOf } from './operation.js';
export type { Access, Command, Operation, Preview, Reply, Route } from './operation.js';
export { pageOf, paged, PageQuery } from './paging.js';
export { Replies } from './replies.js';
export { Skills, usageOf } from './skills.js';
export type { Hosted } from './skills.js';
export type { Skill, Transfer } from './skill.js';
export { Judge } from './judge.js';
export type { Ruling, Submission } from './judge.js';
export { Hooks } from './hooks.js';
export { defineToneQuestion } from './message-hooks.js';
export type {
  DraftCheck,
  DraftToCheck,
  EvidenceQuery,
  FoundPassage,
  ModelDraft,
  OpenQuestion,
  PromptContext,
  SearchQuery,
  ToneQuestion,
  UnsupportedReply,
} from './message-hooks.js';
export { ToolConfirmation } from './tool-confirmation.js';
export type { Change } from './tool-confirmation.js';
export { CommandRunner } from './command-runner.js';
export { Unanswered } from './unanswered.js';
export { payerOf, Writer } from './writer.js';
export type { UnsentReply } from './unsent-replies.js';
export { Withdrawals, WITHDRAWN } from './withdrawals.js';
export type { Written } from './writer.js';
export { Lifecycles } from './lifecycles.js';
export { SkillModule } from './skill.module.js';
export { escalateTool, toolDefinition } from './tool-definitions.js';
