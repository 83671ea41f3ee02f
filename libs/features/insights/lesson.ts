import { z } from 'zod';

/** A placeholder for the asker's name in a lesson, because the tone check is not told the name. */
export const ASKER = '[asker]';

/** What the tone check notices in the member's words. Most turns teach nothing. */
const Lesson = z.object({
  lesson: z.string().nullish(),
  tags: z.array(z.string()).nullish(),
  personal: z.boolean().nullish(),
});
export type Lesson = z.infer<typeof Lesson>;

export const LESSON_QUESTION = {
  instructions: `Rarely, the question itself corrects the bot or states a lasting preference. Only then give "lesson": one sentence that stands alone, close to the question's words and never from the draft, calling its writer ${ASKER}, with up to three "tags" such as preference or person:ada. Set "personal" if it touches a secret, health, money troubles or anyone's private life.`,
  answer: Lesson,
};
