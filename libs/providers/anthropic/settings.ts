import { z } from 'zod';
import { field } from '#config';

export const ANTHROPIC_SETTINGS = {
  ANTHROPIC_API_KEY: field.text.optional(),
  ANTHROPIC_WORKSPACE_ID: z
    .string()
    .regex(/^[\w-]+$/, 'must be a workspace id, such as wrkspc_01AbC')
    .optional(),
  ANTHROPIC_BASE_URL: field.httpUrl.default('https://api.anthropic.com'),
};

export type AnthropicSettings = z.output<z.ZodObject<typeof ANTHROPIC_SETTINGS>>;
