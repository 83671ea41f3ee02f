import fc from 'fast-check';
import { IncomingMessage } from '#channel';
import { withoutSecrets } from '#conversations';
import { readUpdate } from './read-update.js';

const SEEDED = { seed: 20270104, numRuns: 500 };
const HERON = { id: 1, username: 'heron_bot' };
const OTTER = { id: 2, username: 'otter_bot' };

const read = (me, text, extra = {}) => {
  const from = { id: 9, is_bot: false, first_name: 'Ada' };
  const message = { message_id: 5, date: 1, chat: { id: -100, type: 'supergroup' }, from, text, ...extra };
  return readUpdate({ update_id: 1, message }, me)?.message;
};

const pieces = ['/help', '/', '@heron_bot', '@Otter_Bot', '@', ' ', '\n', ':', 'word', '𝄞'];
const typed = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));

test('a link behind words is written out, so that it is checked for secrets', () => {
  const entities = [
    { type: 'text_link', offset: 14, length: 4, url: 'https://a.example/one' },
    { type: 'text_link', offset: 23, length: 4, url: `https://a.example/ghp_${'x1'.repeat(18)}` },
  ];
  const message = read(HERON, '@heron_bot 𝄞 this and that?', { entities });
  expect(withoutSecrets({ chat: { title: '' }, message }).message.text).toBe(
    '𝄞 this (https://a.example/one) and that (https://a.example/[GitHub token removed])?',
  );
});

test('whatever is typed is dropped or read whole, and only when it names the bot or is a command', () => {
  const words = (text) => text.match(/word/g)?.length ?? 0;
  fc.assert(
    fc.property(typed, (text) => {
      const update = read(HERON, text);
      if (!update) return;
      expect(IncomingMessage.safeParse(update).error).toBeUndefined();
      expect(text.includes('@heron_bot') || text.trim().startsWith('/')).toBe(true);
      expect(words(`${update.command?.name} ${update.text}`)).toBe(words(text));
    }),
    SEEDED,
  );
});

test('two bots that read a command agree on which it is, unless it ends with the name of one', () => {
  fc.assert(
    fc.property(typed, (rest) => {
      const text = `/help${rest}`;
      const [heron, otter] = [HERON, OTTER].map((me) => read(me, text)?.command);
      if (!heron || !otter || /\s@(?:heron|otter)_bot\s*$/i.test(text)) return;
      expect([heron.fingerprint, otter.fingerprint]).toEqual(['5', '5']);
    }),
    SEEDED,
  );
});
