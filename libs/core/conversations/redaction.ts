import type { MessageEvent, Person } from '#channel';
import { findSecret, redactSecrets } from '#secrets';
import type { Update } from './messages.js';

type SafeEvent = MessageEvent & { message: Pick<Update, 'redacted'> };

const safePerson = (person: Person): Person => ({ ...person, name: redactSecrets(person.name) });

/** Removes secrets from all that people typed, before any of it is stored. */
export function withoutSecrets({ chat, message, ...event }: MessageEvent): SafeEvent {
  const { text, from, repliedTo } = message;
  return {
    ...event,
    chat: { ...chat, title: redactSecrets(chat.title) },
    message: {
      ...message,
      text: redactSecrets(text),
      from: safePerson(from),
      repliedTo: repliedTo && { ...repliedTo, text: redactSecrets(repliedTo.text), from: safePerson(repliedTo.from) },
      redacted: findSecret(text) ?? findSecret(repliedTo?.text ?? ''),
    },
  };
}
