import { Injectable } from '@nestjs/common';
import { Bots, mayUse } from '#bots';
import type { Asking } from '#db';
import { Refusal } from '#errors';
import type { Caller } from '#skill';
import { type FullQuestion, getQuestion, lockQuestions } from './question.js';

/** Who may see and settle a question, and where. */
@Injectable()
export class Answerers {
  constructor(private readonly bots: Bots) {}

  /** The numeric id that the asking's topic names today. An @handle can change hands, so it gives no authority. */
  contactOf({ bot, escalation }: Asking): string | undefined {
    const contact = this.bots.find(bot)?.triggers.escalation.find(({ topic }) => topic === escalation)?.contact;
    return contact && /^\d+$/.test(contact) ? contact : undefined;
  }

  maySettle(question: FullQuestion, caller: Caller): boolean {
    const { roles, userId } = caller;
    const isContact = userId !== undefined && question.askings.some((asking) => this.contactOf(asking) === userId);
    return (roles.has('owner') || roles.has('deputy') || isContact) && isShownTo(question, caller);
  }

  /** Locks the question for a change by this caller. */
  async take(id: number, caller: Caller): Promise<FullQuestion> {
    await lockQuestions(caller.db);
    const question = await getQuestion(caller.db, id);
    if (!this.maySettle(question, caller))
      throw new Refusal("Only the owner or the topic's contact can settle that question.", 'forbidden');
    return question;
  }
}

/** A group sees only what was asked in it. The owner sees everything, in the portal and in their DM. */
function isShownTo({ onlyInChatId, askings }: FullQuestion, { in: place, roles }: Caller): boolean {
  if (!place) return roles.has('owner');
  const { chat } = place;
  if (chat.kind === 'group' || chat.sandbox) return askings.some(({ turn }) => turn.chatId === chat.id);
  return roles.has('owner') || mayUse(onlyInChatId === null ? 'everyone' : { chatId: onlyInChatId }, { chat, roles });
}
