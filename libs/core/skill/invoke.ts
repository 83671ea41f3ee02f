import { Injectable } from '@nestjs/common';
import type { Role } from '#bots';
import { asJson, type Chat, Db, type Tx } from '#db';
import { Refusal } from '#errors';
import type { Caller } from './caller.js';
import { describeProblems, plainProblem } from './input-problems.js';
import type { Operation } from './operation.js';
import { clientRequest, type Repeatable, withReceipt, withReceiptUnlessFailed } from './receipts.js';

const HOLDERS: Record<Role, string> = {
  owner: 'the owner',
  deputy: 'the owner',
  editor: "this bot's editors",
  operator: 'operators',
  steward: 'stewards',
  user: 'listed users',
};

const ANONYMOUS =
  'I can\'t tell who you are while you post anonymously. Switch off "Remain anonymous" in your admin rights for this group, or post as yourself and not as a channel. Then send that again.';

type Asker = Pick<Caller, 'roles' | 'userId'> & { in?: { chat: Pick<Chat, 'kind' | 'team'> } };

/** Why this caller, in this place, may not use the operation. Undefined if they may. */
export function refusalFor(
  { access, writes }: Pick<Operation, 'access' | 'writes'>,
  { roles, userId, in: place }: Asker,
): string | undefined {
  const isOwner = roles.has('owner');
  const kind = place?.chat.kind;
  if (place && !userId && (writes || access.role)) return ANONYMOUS;
  if (access.role && !isOwner && !roles.has(access.role)) return `Only ${HOLDERS[access.role]} can do that.`;
  if (kind === 'dm' && !access.role && !access.personal && !roles.has('user'))
    return 'That works in our group, not in a private chat.';
  if (access.chat === 'team' && !(kind === 'group' ? place?.chat.team : isOwner))
    return 'That is for the team group only.';
  if (access.chat === 'group' && kind !== 'group') return 'Send that in a group.';
  if (access.chat === 'dm' && (kind ? kind !== 'dm' : !isOwner)) return 'Send me that in a private chat.';
  return undefined;
}

/** Commands, taps, tools, REST, MCP and the CLI all run operations through here. */
@Injectable()
export class Invoker {
  constructor(private readonly db: Db) {}

  /** The validated input, if the caller may use the operation. */
  admit<Input>(operation: Operation<Input>, input: unknown, caller: Caller): Input {
    const refusal = refusalFor(operation, caller);
    if (refusal) throw new Refusal(refusal, 'forbidden');
    // Through JSON first, which drops the characters that Postgres cannot store.
    const parsed = operation.input.safeParse(asJson(input ?? {}), { error: plainProblem });
    if (!parsed.success) throw new Refusal(describeProblems(parsed.error));
    return parsed.data;
  }

  async invoke<Input, Output>(operation: Operation<Input, Output>, input: unknown, caller: Caller): Promise<Output> {
    const admitted = await this.prepare(operation, input, caller);
    if (!operation.writes) return operation.run(admitted, caller);
    return this.db.transact((db) => operation.run(admitted, { ...caller, db }), caller.db);
  }

  /**
   * For requests that can be delivered twice. A write's `answer` is stored with it, and a repeat of the key gets that
   * answer.
   */
  async invokeOnce<Output, Answer>(
    key: string,
    operation: Operation<unknown, Output>,
    input: unknown,
    caller: Caller,
    answer: (result: Output) => Answer,
  ): Promise<Answer> {
    if (!operation.writes) return answer(await this.invoke(operation, input, caller));
    return this.invokeWithReceipt({ key }, operation, input, caller, answer);
  }

  /** As `invokeOnce`, for a key that an API's client chose. It also covers an operation that runs in no transaction. */
  invokeForClient<Output, Answer>(
    key: string,
    operation: Operation<unknown, Output>,
    input: unknown,
    caller: Caller,
    answer: (result: Output) => Answer,
  ): Promise<Answer> {
    const request = clientRequest([caller.via, caller.fid ?? caller.userId], key, [operation.name, input]);
    return this.invokeWithReceipt(request, operation, input, caller, answer);
  }

  private async invokeWithReceipt<Output, Answer>(
    request: Repeatable,
    operation: Operation<unknown, Output>,
    input: unknown,
    caller: Caller,
    answer: (result: Output) => Answer,
  ): Promise<Answer> {
    const admitted = await this.prepare(operation, input, caller);
    const run = async (db: Tx) => answer(await operation.run(admitted, { ...caller, db }));
    if (!operation.writes) return withReceiptUnlessFailed(caller.db, request, () => run(caller.db));
    return this.db.transact((db) => withReceipt(db, request, () => run(db)), caller.db);
  }

  private async prepare<Input>(operation: Operation<Input>, input: unknown, caller: Caller): Promise<Input> {
    const admitted = this.admit(operation, input, caller);
    await operation.check?.(admitted, caller);
    return admitted;
  }
}
