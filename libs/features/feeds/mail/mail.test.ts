import { Dovecot, FakeComposio, FakeSite, OWNER, rss, scoreAsWritten, TestFleet } from '#testkit';

const LABEL = 'zaoclaw_action';
const [dovecot, composio, site, fleet] = [new Dovecot(), new FakeComposio(), new FakeSite(), new TestFleet()];
let group, owner;

const append = (id, subject, receivedAt = new Date()) =>
  dovecot.session((imap) =>
    imap.append(
      LABEL,
      `Message-ID: <${id}@mail.example>\r\nSubject: ${subject}\r\nContent-Type: text/html\r\n\r\n<p>wavewarz=0.8</p>`,
      [],
      receivedAt,
    ),
  );
const label = (id, subject, more) =>
  composio.mails.push({ label: LABEL, messageId: `<${id}@mail.example>`, subject, text: '', at: new Date(), ...more });
const subjects = async () => (await fleet.api.get('/api/feeds/items?limit=200')).body.items.map(({ title }) => title);

async function poll() {
  await fleet.api.post('/api/feeds/polls');
  await fleet.settled();
}

beforeAll(async () => {
  await Promise.all([dovecot.start(), composio.start(), site.start()]);
  await dovecot.session((imap) => imap.mailboxCreate(LABEL));
  await append('old', 'Last year', new Date(Date.now() - 300 * 86_400_000));
  group = fleet.telegram.group(['wavewarz']);
  await fleet.prepare({
    bots: { zoe: {}, wavewarz: { env: { ALLOWED_GROUPS: group.id } } },
    env: { ...dovecot.env, ...composio.env },
    files: { 'rss-feeds.yaml': `- ${site.put('/feed', rss([]))}` },
  });
  fleet.model.on('structured', 'You sort news', scoreAsWritten);
  await fleet.up();
  owner = fleet.dm('zoe');
  await owner.ask(OWNER, '/feeds');
  await fleet.settled();
});
afterAll(async () => {
  await fleet.close();
  await Promise.all([dovecot.stop(), composio.stop(), site.stop()]);
});

test("a mail's heads-up waits for approval, shares no call with a feed, and leaves the mail unread", async () => {
  await append('offer', '=?UTF-8?Q?Caf=C3=A9_offer?=');
  site.put('/feed', rss([{ title: 'Public news' }]));
  await poll();

  expect(group.texts).toEqual([]);
  expect(fleet.model.about('Last year')).toEqual([]);
  expect(fleet.model.about('Public news').map(({ json }) => json.includes('Café offer'))).toEqual([false]);
  const { messages, unseen } = await dovecot.session((imap) => imap.status(LABEL, { messages: true, unseen: true }));
  expect(messages).toBeGreaterThan(0);
  expect(unseen).toBe(messages);

  await owner.tap(OWNER, await owner.waitFor('[HEADS UP] Café offer'), 'Send');
  await group.waitFor('[HEADS UP] Café offer');
});

test('a Message-ID is taken once: from either mailbox, and after the folder is renumbered', async () => {
  label('twice', 'Twice');
  label('twice', 'Twice');
  await poll();
  await dovecot.session(async (imap) => {
    await imap.mailboxDelete(LABEL);
    await imap.mailboxCreate(LABEL);
  });
  await append('fresh', 'Fresh');
  await append('twice', 'Fwd: Twice');
  await poll();

  expect((await subjects()).filter((subject) => /Twice|Fresh/.test(subject))).toEqual(['Fresh', 'Twice']);
});

test("Gmail's pages are followed, within the label", async () => {
  for (let index = 0; index < 30; index++) label(`page-${index}`, 'Paged');
  label('other', 'Unlabelled', { label: 'personal' });
  await poll();

  const all = await subjects();
  expect(all.filter((subject) => subject === 'Paged')).toHaveLength(30);
  expect(all).not.toContain('Unlabelled');
});

test("Gmail's page shrinks until Composio takes it, and a mail that is too large alone holds up no other", async () => {
  composio.largestAnswer = 10_000;
  for (let index = 0; index < 9; index++)
    label(`long-${index}`, 'Long', { text: 'word '.repeat(index === 4 ? 9000 : 600) });
  await poll();
  await poll();
  composio.largestAnswer = Infinity;
  composio.mails.splice(-9);

  expect((await subjects()).filter((subject) => subject === 'Long')).toHaveLength(9);
});

test('a failure inside a 200, and a missing folder, are reported', async () => {
  composio.failure = 'The connected account has expired.';
  await dovecot.session((imap) => imap.mailboxDelete(LABEL));
  await poll();

  const { text } = await owner.waitFor('2 feeds are failing');
  expect(text).toContain('The connected account has expired.');
  expect(text).toContain('no folder with the name in MAIL_LABEL');

  composio.failure = undefined;
  await dovecot.session((imap) => imap.mailboxCreate(LABEL));
  await poll();
});
