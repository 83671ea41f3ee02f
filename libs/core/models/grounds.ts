import type { Evidence } from '#posts';
import type { ImageBlock } from '#prompts';

/** A message, with its writer's role. `fleet` is a request that no person typed, such as the one for a digest. */
export interface Message {
  role: 'owner' | 'editor' | 'member' | 'bot' | 'fleet';
  text: string;
  name?: string;
  forwarded?: boolean;
}

/** All that a draft is judged against. */
export interface Grounds {
  persona: string;
  /** The conversation before the question, oldest first. */
  earlier?: Message[];
  question: Message;
  evidence?: Evidence[];
  photos?: ImageBlock[];
  /** The draft was asked to propose something. */
  proposal?: boolean;
}

/** The owner's and an editor's own words are evidence. What they forward is not. */
export const isAuthoritative = ({ role, forwarded }: Message): boolean =>
  (role === 'owner' || role === 'editor') && !forwarded;
