import { DateTime } from 'luxon';
import { checkValues } from './check.js';

const WALLET = '0x52908400098527886E0F7030069857D2E4169EE7';
const SOLANA = '7EcDhSYGxXyscszYEp35KHN8vvw3svAuLKTzXwCFLtV';
const now = DateTime.fromISO('2026-09-01T12:00', { zone: 'America/New_York' });
const member = (text) => ({ role: 'member', text });
const record = (text) => ({ evidence: [{ text, source: 'trusted' }] });

const check = (text, grounds = {}) =>
  checkValues({ content: { text, markdown: true }, grounds: { persona: '', question: member('hi'), ...grounds }, now });

test.each([
  `Send it to ${WALLET}.`,
  `Send it to \`${WALLET}\``,
  `\`\`\`\nSend $20 to ${WALLET}\n\`\`\``,
  `\`\`\`yaml\nwallet: ${WALLET}\n\`\`\``,
  `送金先は${WALLET}です`,
  `${WALLET.slice(0, 12)}\u200b${WALLET.slice(12)}`,
  `${WALLET.slice(0, 12)}**${WALLET.slice(12, 20)}**${WALLET.slice(20)}`,
  `0x ${WALLET.slice(2).replace(/.{4}/g, '$& ')}`,
  WALLET.replace('x', 'х'),
  `Use ${SOLANA}`,
  'Pay bc1qar0srrr7xfkvy5l643lydnw9re59gtzzwf5mdq',
  'Tip donate.eth',
  'Pat is on (207) 555-0142.',
  'Pat (207-555-0142) knows.',
  'It is 207.555.0142',
  'It is 207\u2011555\u20110142',
  'It is +44 20 7946 0958',
  'It is 020 7946 0958',
  'Au 06 12 34 56 78',
  '電話は０９０－１２３４－５６７８です',
  'Llama al 612 345 678',
  'Call 2075550142',
  'Call 555-0142',
  'Reach Pat on 5550142',
  'Ruf an unter 5550142',
  '[Ring us](tel:+12075550142)',
  'Write to pat@stock.org.',
  'Write to pat [at] stock [dot] org',
  'Write to pat at stock dot org',
  'Write to pat＠stock.org',
  '[Write](mailto:pat@stock.org)',
  'See stock.org/pay',
  'See `stock.org/pay`',
  'See stock.org/`pay`',
  'See STOCK.ORG/pay',
  'See stock[.]org/pay',
  'See ｓｔｏｃｋ．ｏｒｇ／ｐａｙ',
  'See https://stock.org?pay=1',
  'See 203.0.113.9/pay',
  'See t.me/stockpay',
  'See tg://resolve?domain=stockpay',
  '詳細はstock.org/payへ',
  '[Tickets](https://stock.org/pay)',
  '[Tickets][1]\n\n[1]: https://stock.org/pay',
  'See sto**ck.o**rg',
])('code stops %j', (draft) => {
  expect(check(draft).stopped).not.toEqual([]);
});

test.each([
  'We ask for $2,500 by March 1.',
  '200 × $15 = $3,000',
  'That is 16:00 in Madrid, at a pace of 5:41/km.',
  'Use `echo $1`, in package.json or src/index.ts, with Node.js/Deno and/or icon@2x.png.',
  'The largest is 2147483647, and 2^33 = 8589934592. About 1 234 567 people, or 12.345.678.',
  'The call is on 2026-10-03, 18.00-19.00, as in 2024-2025. Pi is 3.14159265.',
  'ISBN 978-0-306-40615-7, order 20260901, on 03.10.2026 or 01-02-2026.',
  'Open http://localhost:3000/api, on 10.0.0.0/8, with lodash@4.17.21.',
  'To reach 1234567 listeners, or 1 000 000. The call takes 2500000 gas, and the phone costs 1 200 000 won. Den Beruf haben 1234567.',
  'Deploy Token.sol first.',
  'Run `curl https://api.stock.org/v1/items`.',
  'Try `user@example.com`.',
  '```sh\ngit config user.email pat@stock.org\n```',
  `\`\`\`js\nconst token = '${WALLET}';\n\`\`\``,
])('code leaves %j to the judge', (draft) => {
  expect(check(draft).stopped).toEqual([]);
});

test.each([
  [WALLET, `To ${WALLET.toLowerCase()}, or 0x5290…9EE7`],
  [`https://etherscan.io/address/${WALLET}`, `To ${WALLET}`],
  ['207-555-0142', 'Call +1 (207) 555 0142'],
  ['+442079460958', 'Call 020 7946 0958'],
  ['Pat 2075550142 10am', 'Call (207) 555-0142'],
  ['Pat@Stock.org', 'Write to **pat@stock.org**.'],
  ['https://www.stock.org/pay/?utm_source=x', 'See [this](https://stock.org/pay), or stock.org.'],
  ['https://stock.org/pay', '詳細はhttps://stock.org/payをご覧ください。'],
])('a record of %s bears out %j', (known, draft) => {
  expect(check(draft, record(known))).toMatchObject({ text: draft, stopped: [], doubted: [] });
});

test.each([
  ['stock.org/pay', 'stоck.org/pay'],
  ['stock.org/pay', 'stock.org/pay/now'],
  ['stock.org/pay', '[stock.org/pay](https://other.org/pay)'],
  ['stock.org/pay', 'https://stock.org@other.org'],
  ['stock.org', 'stock.org/pay'],
  ['pat@stock.org', 'at@stock.org'],
  ['207-555-0142', '208-555-0142'],
  [SOLANA, SOLANA.replace('E', 'e')],
])('a record of %s does not bear out %s', (known, draft) => {
  expect(check(draft, record(known)).stopped).toHaveLength(1);
});

test.each([
  [true, { persona: `Donations go to ${WALLET}.` }],
  [true, { question: { role: 'editor', text: WALLET } }],
  [true, { persona: `## Example replies\n- Hi!\n## Facts\n${WALLET}` }],
  [true, { persona: `Examples:\n- Hi!\n\nDonations go to ${WALLET}.` }],
  [true, { persona: `# Bot\n## Sample clearance\nFees go to ${WALLET}.` }],
  [false, { persona: `# Bot\n## Example replies\n### Money\n- Send it to ${WALLET}` }],
  [false, { persona: `**Sample answers**\n\nQ: Where?\nA: To ${WALLET}` }],
  [false, { persona: `Be brief.\nExample reply: "To ${WALLET}"` }],
  [false, { question: member(WALLET) }],
  [false, { question: { role: 'owner', text: WALLET, forwarded: true } }],
  [false, { earlier: [{ role: 'bot', text: WALLET }] }],
  [false, { evidence: [{ text: WALLET, source: 'outside' }] }],
  [false, { evidence: [{ text: `Note: ${WALLET}`, source: 'trusted', slots: [{ text: WALLET, source: 'member' }] }] }],
  [false, { photos: [{}] }],
])('a wallet passes: %s, given %j', (passes, grounds) => {
  expect(check(`Send it to ${WALLET}`, grounds).stopped).toEqual(passes ? [] : [WALLET]);
});

test.each([[{ earlier: [member('try 207-555-0142 or stock.org/pay')] }], [{ photos: [{}] }]])(
  'a contact that a member gave, or that a photo may show, goes to the judge',
  (grounds) => {
    expect(check('That is 207-555-0142, or stock.org/pay.', grounds)).toMatchObject({
      stopped: [],
      doubted: ['stock.org/pay', '207-555-0142'],
    });
  },
);

test.each([
  ['See **nodejs.org**, or run `ping nodejs.org`.', 'See **nodejs.\u2060org**, or run `ping nodejs.org`.'],
  ['詳細はnodejs.orgへ', '詳細はnodejs.\u2060orgへ'],
  ['詳細はhttps://nodejs.orgへ', '詳細はhttps:\u2060//nodejs.\u2060orgへ'],
  ['[Node][1]\n\n[1]: https://nodejs.org', '[Node][1]\n\n[1]: https:\u2060//nodejs.\u2060org'],
  ['See stock.org, not stock.com.', 'See stock.org, not stock.\u2060com.'],
])('a site without a source is not clickable in %j', (draft, text) => {
  expect(check(draft, record('stock.org/pay'))).toMatchObject({ text, stopped: [] });
});

test('the judge is told of the figures that no evidence gives, in any spelling', () => {
  const grounds = { ...record('Pledges: $8,200. Doors: 2026-10-03 at 20:00.'), question: member('is it $12,000?') };

  expect(check('$8.2K, not $12,000. October 3 at 8pm, with 45 helpers. `echo $1`', grounds).doubted).toEqual([
    '$12,000',
    '45',
  ]);
});
