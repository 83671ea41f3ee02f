import type { Button, Content } from '#posts';
import { clip } from '#text';
import { askersOf, type FullQuestion, labelOf, timesAsked } from './question.js';

const SHOWN_CHARACTERS = 1000;

export function addButton(id: number, isPrivate: boolean): Button {
  const label = isPrivate ? 'Add to public knowledge' : 'Add to knowledge';
  return { label, operation: 'questions.add_to_knowledge', input: { id } };
}

/** The card as one chat sees it. It quotes that chat's own asking, if there is one. */
export function cardOf(question: FullQuestion, chatId?: number): Content {
  const { id, askings } = question;
  const { text, turn, chat, bot, escalation } = askings.find((asked) => asked.chat.id === chatId) ?? askings[0];
  const wording = clip(text, SHOWN_CHARACTERS);
  const where = chat.kind === 'dm' ? 'a private chat' : chat.title;
  const origin = [`From ${turn.userName} in ${where}, to ${bot}`, escalation, timesAsked(question)];
  const { status, buttons } = standingOf(question);
  return {
    text: `${labelOf(id)}${wording}”\n${origin.filter(Boolean).join(' · ')}\n\n${status}`,
    source: 'trusted',
    quotations: [wording, turn.userName, where, question.answererName ?? ''].filter(Boolean),
    buttons: buttons.map((button) => [button]),
    // A late reply is then told that the question is settled, instead of going to the persona.
    onReply: { operation: 'questions.answer', input: { id } },
  };
}

function standingOf(question: FullQuestion): { status: string; buttons: Button[] } {
  const { id, state, answer, answererName, entryId, wasRestored } = question;
  if (state === 'dismissed') return { status: 'Dismissed. A reply to this card still answers it.', buttons: [] };
  if (state === 'answered') {
    const status = answer ? `Answered by ${answererName}:\n${clip(answer, SHOWN_CHARACTERS)}` : 'Answered.';
    if (entryId) return { status: `${status}\n\nSent to the knowledge graph as #${entryId}.`, buttons: [] };
    return { status, buttons: answer ? [addButton(id, question.onlyInChatId !== null)] : [] };
  }
  const { length } = askersOf(question);
  const readers = length === 1 ? 'the asker' : `all ${length} askers`;
  const warning = wasRestored ? 'This came back from a backup, and may have been answered since. ' : '';
  return {
    status: `${warning}Reply to this card, and I will send your words to ${readers}.`,
    buttons: [{ label: 'Dismiss', operation: 'questions.dismiss', input: { id } }],
  };
}
