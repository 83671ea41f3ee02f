// Release 0.1.0 stored message ids as numbers. The rows here are written as it wrote them.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { applyMigrations, changeSchema, newId } from '#db';
import { OWNER, TestFleet, until } from '#testkit';

const BOT = 'zao-stock';
const MIGRATIONS = join(PACKAGE_ROOT, 'prisma/migrations');
const RELEASED = readdirSync(MIGRATIONS)
  .filter((name) => name <= '20270104132000_search_indexes')
  .map((name) => ({ name, checksum: digest(readFileSync(join(MIGRATIONS, name, 'migration.sql')), 'hex') }));
const PLACE = { bot: BOT, chatId: 101, topic: 0 };
const LONG = `${'first '.repeat(680)}\n\n${'second '.repeat(100)}`.trim();

function digest(text, encoding) {
  return createHash('sha256').update(text).digest(encoding);
}

let fleet;
let group;
const cards = {};

async function writeOldRows(client) {
  const insert = (table, row) => {
    const columns = Object.keys(row).map((column) => `"${column}"`);
    const values = columns.map((_, index) => `$${index + 1}`);
    return client.query(`INSERT INTO "${table}" (${columns.join()}) VALUES (${values.join()})`, Object.values(row));
  };
  const wait = (queue, message) => insert('Work', { queue, message, leaseUntil: new Date(0) });
  const from = { id: String(OWNER.id), name: 'Olive' };

  async function update(messageId, text, rest) {
    const turnId = newId();
    await insert('Turn', { id: turnId, ...PLACE, userId: from.id, userName: from.name, text });
    return { ...PLACE, turnId, messageId, sentAt: Date.now(), from, via: 'mention', text, ...rest };
  }
  async function post(text, status, replyTo) {
    const row = { id: newId(), ...PLACE, content: { text, source: 'code' } };
    await insert('Post', { ...row, status });
    return { ...row, replyTo };
  }
  /** A post that waits for approval, and its card in the group. */
  async function card(text, replyTo, messageId) {
    const [id, cardId] = [newId(), newId()];
    const payload = { post: await post(text, 'awaiting_approval', replyTo), chatTitle: 'Crew' };
    await insert('Approval', { id, kind: 'post', bot: BOT, payload, title: 'Post?', body: text, cardIds: [cardId] });
    const onReply = { operation: 'approvals.decide', input: { id, revision: 1 } };
    const button = { ...onReply, label: 'Send', input: { decision: 'approve', ...onReply.input } };
    const content = { header: 'Post?', text, onReply, buttons: [[button]] };
    await insert('Post', { id: cardId, ...PLACE, content, status: 'sent', messageIds: [messageId] });
    const data = digest(JSON.stringify([button.operation, Object.entries(button.input)]), 'base64url').slice(0, 12);
    const buttons = [{ text: 'Send', callback_data: `${cardId}:${data}` }];
    const shown = { bot: fleet.telegram.bot(BOT), id: messageId, text: 'Post?', entities: [], buttons, versions: [] };
    group.messages.push(shown);
    return shown;
  }

  const chat = { channel: 'telegram', externalId: group.id, address: `telegram:${group.id}`, admitted: true };
  await insert('Chat', { ...chat, id: PLACE.chatId, kind: 'group', title: 'Crew', team: true });
  const room = { channel: 'playground', externalId: '-1', address: 'playground:-1' };
  await insert('Chat', { ...room, id: 102, kind: 'group', title: 'Playground group' });

  const repliedTo = { messageId: 900, from, isBot: false, isOwn: false, text: 'an earlier word' };
  await wait('update', await update(901, 'at the classifier', { repliedTo }));
  await wait('request.responder', { update: await update(902, 'at the responder') });
  await wait('request.responder', { update: await update(0, 'handed over'), handedOverBy: 'zoe' });
  await wait('draft', { post: await post('at the guardrail', 'checking', 903) });
  await wait('send', { post: await post('at egress', 'queued', 904) });
  await wait('send', { post: { ...(await post(LONG, 'queued', 905)), delivered: [906] }, sending: false });
  cards.tapped = await card('approved by a tap', 907, 910);
  cards.answered = await card('approved by a reply', 908, 911);
}

beforeAll(async () => {
  fleet = await new TestFleet().prepare();
  group = fleet.telegram.group([BOT]);
  await changeSchema(fleet.env.DATABASE_URL, async (client) => {
    // The kit's databases come migrated.
    await client.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    await applyMigrations(client, RELEASED);
    await writeOldRows(client);
  });
  await fleet.up();
});
afterAll(() => fleet.close());

const posted = (text) => until(() => group.messages.find((message) => message.text === text), text);

test.each([
  ['at the classifier', 901],
  ['at the responder', 902],
  ['handed over', undefined],
  ['at the guardrail', 903],
  ['at egress', 904],
])('work that waited %s is finished, in reply to its message', async (words, replyTo) => {
  expect((await group.waitFor(words)).replyTo).toBe(replyTo);
});

test('a post that was half sent goes on from its next part', async () => {
  const { id } = await group.waitFor('second second');
  await fleet.settled();
  expect(group.texts.filter((text) => text.includes('first first'))).toEqual([]);
  expect(await fleet.db.post.count({ where: { messageIds: { equals: ['906', String(id)] } } })).toBe(1);
});

test("an old card's button works, and the card is edited", async () => {
  await group.tap(OWNER, cards.tapped, 'Send');
  expect((await posted('approved by a tap')).replyTo).toBe(907);
  await until(() => cards.tapped.text.includes('Approved by Olive'), 'the card to be edited');
});

test('a reply to an old card decides it', async () => {
  group.say(OWNER, 'y', { replyTo: cards.answered });
  expect((await posted('approved by a reply')).replyTo).toBe(908);
});

test("only the playground's rooms become sandboxes", async () => {
  expect(await fleet.db.chat.findMany({ where: { sandbox: true } })).toMatchObject([{ address: 'playground:-1' }]);
});
