import { z } from 'zod';

/** Who wrote a text. `trusted` is the owner, someone they gave a role, or a steward's approval. */
export const Source = z.enum(['code', 'trusted', 'member', 'outside', 'model']);
export type Source = z.infer<typeof Source>;

/** Text that names no source is not trusted, so a feature that forgets to name one gets every check. */
export const isTrusted = (source: Source | undefined): boolean => source === 'code' || source === 'trusted';

/** Words inside a post that come from a less trusted source than the template around them. */
export const Slot = z.object({ text: z.string(), source: Source });
export type Slot = z.infer<typeof Slot>;

export function slotsFrom(source: Source, ...texts: (string | null | undefined)[]): Slot[] {
  return texts.flatMap((text) => (text ? { text, source } : []));
}
