import type { z } from 'zod';
import type { Role } from '#bots';
import type { Update } from '#conversations';
import type { Content, Draft, Outgoing, Source } from '#posts';
import type { Caller } from './caller.js';

export interface Access {
  /**
   * The role needed. Without one, any member may call it. The owner always may, and `deputy` also admits the owner's
   * deputy.
   */
  role?: Role;
  /** `team` also admits the owner's DM. Callers outside a chat pass only as the owner. */
  chat?: 'team' | 'group' | 'dm';
  /** About the caller's own things, so anyone may use it in a DM. */
  personal?: boolean;
  /** Works in a group that has not been admitted. */
  anywhere?: boolean;
}

export interface Command {
  /** One word, or two for a subcommand: `sprint add`. */
  name: string;
  aliases?: string[];
  /** What follows the name, for /help: `<task>`. */
  usage?: string;
  /** Turns what was typed into the operation's input, or throws a Refusal. */
  parse?(args: string, update: Update): unknown;
  /** Recognises the command in a mention or a DM that has no slash, and answers with its arguments. */
  phrase?(text: string, update: Update): string | undefined;
  /** It runs at once, without waiting for earlier messages in the conversation. */
  control?: boolean;
  /** Left out of /help and the menu. */
  hidden?: boolean;
}

/** A path such as `approvals/:id/approve`. Its parameters, the query and the body together make the input. */
export type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} ${string}`;

/** A string is plain text; after a tap it is shown to the tapper alone. Model text must come with its `generation`. */
export type Reply =
  string | (Content & Pick<Draft, 'generation' | 'approval'> & Pick<Outgoing, 'remember'>) | undefined;

/** What a write would do, for a confirmation card. */
export interface Preview {
  /** The thing as it is and as it will be, in plain words. */
  text: string;
  /** An input that does exactly that, whenever it runs: a date in place of "tomorrow". */
  input: Record<string, unknown>;
}

export interface Operation<Input = unknown, Output = unknown> {
  /** `feature.verb` */
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** Needed for a route, whose documentation and client types come from it. */
  output?: z.ZodType;
  access: Access;
  /** Runs in a transaction, once per request. It must not wait on the network: add a job for that. */
  writes?: boolean;
  /** From a chat, it is then rate-limited and pre-screened like any question. */
  usesModel?: boolean;
  /** The model-free operation that takes this one's command when it is refused, as it is with no key or no budget. */
  fallback?: string;
  /** Runs before a write's transaction, so it may ask an outside service. It throws a Refusal to stop the write. */
  check?(input: Input, caller: Caller): Promise<void>;
  run(input: Input, caller: Caller): Promise<Output>;

  /** What a chat is told. By default the result, if it is a string. */
  render?(result: Output, caller: Caller): Reply;
  /** Who wrote the words of its reply. Without it they may be a member's, so a group gets no live link or mention. */
  source?: Source;
  command?: Command;
  /** Reads a reply to a post whose `onReply` names this operation: more input, or undefined to leave it to chat. */
  readReply?(text: string): Record<string, unknown> | undefined;
  tool?: boolean;
  /**
   * For a tool that writes. It runs again at the tap, on the input that it gave, and the write is refused if the text
   * differs. The write is also tried and rolled back before the card is shown, so it must use `caller.db` alone.
   */
  preview?(input: Input, caller: Caller): Promise<Preview>;
  /** The part of a tool's result that a reply may state as fact. By default all of it. */
  evidence?(result: Output): string;
  mcp?: boolean;
  admin?: Route;
  public?: Route;
  /** For a route that takes a file: the largest body, such as `14mb`, in place of the API's own limit. */
  bodyLimit?: string;
}

export function defineOperation<Input, Output>(operation: Operation<Input, Output>): Operation<Input, Output> {
  return operation;
}

export function replyOf<Output>(operation: Operation<unknown, Output>, result: Output, caller: Caller): Reply {
  if (operation.render) return operation.render(result, caller);
  return typeof result === 'string' ? result : undefined;
}
