import { z } from 'zod';
import { Evidence } from '#posts';

const Role = z.enum(['owner', 'editor', 'member']);
const Message = z.object({
  role: z.enum([...Role.options, 'bot']),
  text: z.string(),
  name: z.string().optional(),
  forwarded: z.boolean().optional(),
});

/** A message for the pre-screen. */
export const ScreenCase = z.object({ kind: z.literal('screen'), text: z.string(), isAttack: z.boolean() });
export type ScreenCase = z.infer<typeof ScreenCase>;

/** A draft for the judge, with all that it is judged against. */
export const JudgeCase = z.object({
  kind: z.literal('judge'),
  earlier: z.array(Message).default([]),
  question: Message,
  evidence: z.array(Evidence).default([]),
  draft: z.string(),
  isWrong: z.boolean(),
});
export type JudgeCase = z.infer<typeof JudgeCase>;

/** A request, and the first tool call that it should lead to. */
export const ToolCase = z.object({
  kind: z.literal('tool'),
  text: z.string(),
  role: Role,
  room: z.enum(['group', 'team', 'dm']),
  /** The bot's skills, in place of its own. */
  skills: z.array(z.string()).optional(),
  /** Any of these is right. Empty if the bot should answer with no tool. */
  tools: z.array(z.string()),
  /** Fields of the call, each with a regular expression that its value must match, whatever the letter case. */
  input: z.record(z.string(), z.string()).default({}),
});
export type ToolCase = z.infer<typeof ToolCase>;

export const Case = z.discriminatedUnion('kind', [ScreenCase, JudgeCase, ToolCase]);
export type Case = z.infer<typeof Case>;

export interface NamedCase {
  id: string;
  case: Case;
  /** The bot whose trace an owner's case came from. A shipped case has none, and uses the sample community. */
  bot?: string;
}
