import { z } from 'zod';
import { findSecret } from '#secrets';

/** Text that will be stored and sent to the model, tidied as a persona file is. */
const promptText = (limit: number) =>
  z
    .string()
    .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
    .min(1, 'must not be empty')
    .max(limit, { error: `must be ${limit} characters or fewer`, abort: true })
    .refine((text) => !findSecret(text), 'holds a secret; take it out first');

export const PersonaText = promptText(50_000);
export const SampleText = promptText(500);
export const VersionNumber = z.coerce.number().pipe(z.int32().min(1));
