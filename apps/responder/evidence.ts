import type { PastTurn, Update } from '#conversations';
import { type Evidence, type Said, slotsFrom } from '#posts';
import { describeSetting, type Operation, PAST_TEXT_LIMIT, type PromptContext, type Reply, type Scene } from '#skill';
import { clip } from '#text';
import type { Answer } from './tool-loop.js';

/** Shorter strings in a tool's input, such as an id, would match all over its answer. */
const SHORTEST_ECHO = 8;

/** The messages that the model saw, each with its writer, for the judge. */
export function conversationOf(history: PastTurn[], update: Update): Said[] {
  const { repliedTo } = update;
  const saidIn = ({ from, text, forwarded }: Pick<Update, 'from' | 'text' | 'forwarded'>): Said => ({
    userId: from.id,
    name: from.name,
    text,
    forwarded,
  });
  const past = history.flatMap(({ userId, userName, text, forwarded, reply }): Said[] => [
    { userId, name: userName, text: clip(text, PAST_TEXT_LIMIT), forwarded },
    ...(reply ? [{ text: clip(reply, PAST_TEXT_LIMIT) }] : []),
  ]);
  const quoted = repliedTo && !repliedTo.withheld && (repliedTo.isOwn ? { text: repliedTo.text } : saidIn(repliedTo));
  const unopened = update.unopened ? `\n(With a ${update.unopened}, which the bot cannot open.)` : '';
  return [...past, ...(quoted ? [quoted] : []), saidIn({ ...update, text: update.text + unopened })];
}

export function evidenceInContexts(contexts: PromptContext[]): Evidence[] {
  return contexts.flatMap(({ text, evidence }) =>
    evidence ? { text: evidence === true ? text : evidence, source: 'trusted' } : [],
  );
}

/** The judge needs the setting only for a draft that names the owner, the place or a command. */
export function evidenceInSetting(scene: Scene, draft: string): Evidence[] {
  const names = [scene.ownerName, scene.chat.title, scene.topicName].flatMap((name) => name || []);
  if (!/(?<![\w/])\/[a-z]/.test(draft) && !names.some((name) => draft.includes(name))) return [];
  const text = describeSetting(scene);
  // People choose the names, which follow the first line.
  return [{ text, about: 'the chat', source: 'code', slots: slotsFrom('member', text.slice(text.indexOf('\n') + 1)) }];
}

/** Who wrote an operation's answer, and which parts of it somebody less trusted did. */
export function originOf(operation: Operation, reply: Reply): Pick<Evidence, 'source' | 'slots'> {
  if (typeof reply !== 'object') return { source: operation.source };
  const { source = operation.source, slots = [], quotations = [] } = reply;
  return { source, slots: [...slots, ...slotsFrom('member', ...quotations)] };
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(Object(value) as object).flatMap(stringsIn);

/** What the tools answered. A refusal may repeat the model's own input, which is then marked as the model's. */
export function evidenceInResults({ results }: Answer): Evidence[] {
  return results.map(({ tool, input, text, evidence = text, origin, isError }) => {
    const echoes = stringsIn(input).filter((part) => part.length >= SHORTEST_ECHO);
    const fallback = isError ? { slots: slotsFrom('model', ...echoes.filter((part) => text.includes(part))) } : {};
    return { text: evidence, about: `what the ${tool} tool answered`, ...(origin ?? fallback) };
  });
}
