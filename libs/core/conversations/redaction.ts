import type { MessageEvent, Person } from '#channel';
import { findSecret, redactSecrets } from '#secrets';
import type { Update } from './messages.js';

type SafeEvent = MessageEvent & { message: Pick<Update, 'redacted'> };

const safePerson = (person: Person): Person => ({
  ...person,
  name: redactSecrets(person.name),
  surname: person.surname && redactSecrets(person.surname),
});

/** Removes secrets from all that people typed, before any of it is stored. */
export function withoutSecrets({ chat, message, ...event }: MessageEvent): SafeEvent {
  const { text, from, repliedTo, topicName } = message;
  return {
    ...event,
    chat: { ...chat, title: redactSecrets(chat.title) },
    message: {
      ...message,
      text: redactSecrets(text),
      topicName: topicName && redactSecrets(topicName),
      from: safePerson(from),
      repliedTo: repliedTo && {
        ...repliedTo,
        text: redactSecrets(repliedTo.text),
        // A surname is kept only with its owner's own turns, which their /forget erases.
        from: safePerson({ ...repliedTo.from, surname: undefined }),
      },
      redacted: findSecret(text) ?? findSecret(repliedTo?.text ?? ''),
    },
  };
}
