import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'dotenv';
import fc from 'fast-check';
import { BotConfig, loadBots, Settings, withSettings, writePrivateFile } from '#config';

let home;
beforeEach(() => (home = mkdtempSync(join(tmpdir(), 'fleet-config-'))));
afterEach(() => rmSync(home, { recursive: true }));

function settingsWith(files, env = {}) {
  for (const [path, content] of Object.entries(files)) writePrivateFile(join(home, path), content);
  return new Settings({ FLEET_HOME: home, ...env });
}

test('a .env reads the same as Windows and shells write it, under the real environment', () => {
  const text = '\uFEFFexport PORT = "4000"\r\nDAILY_BUDGET_USD=$2.50 # each\r\nFLEET_HOST=\r\nLOG_LEVEL=debug';
  const settings = settingsWith({ '.env': text }, { LOG_LEVEL: 'warn', HOST: 'set-by-the-shell' });

  expect(settings.values).toMatchObject({
    PORT: 4000,
    DAILY_BUDGET_USD: 2.5,
    FLEET_HOST: '127.0.0.1',
    LOG_LEVEL: 'warn',
  });
  expect(settings.warnings()).toEqual([]);
});

test('what would be ignored is named, without its value', () => {
  const text =
    'NOTE="two\nlines"\nANTHROPIC_API_KEY secret\nport=1\nTIMEZONE=UTC\nEDITORS=1\nLEASE_MS=1000\nLEASE_MS=2000\n';
  const settings = settingsWith({ '.env': text, 'bots/zoe/triggers.yml': '', 'bots/zoe/.env': 'OWNER_USER_ID=1' });

  expect([...settings.warnings(), ...new BotConfig('zoe', settings).warnings()].join('\n').replaceAll(home, '')).toBe(
    `/.env: line 3 is ignored. Write KEY=value, or begin a comment with #.
/.env: port is no setting. Rename it to PORT.
/.env: TIMEZONE is no setting. Rename it to FLEET_TIMEZONE.
/.env: EDITORS is a bot's setting. Move it to bots/<name>/.env.
/.env: LEASE_MS is set twice, and the last counts. Remove one.
/bots/zoe/triggers.yml is not read. Rename it to triggers.yaml.
/bots/zoe/.env: OWNER_USER_ID is no setting of a bot's. Remove it, or move it to the fleet's .env.`,
  );
});

test.each([
  ['.env', 'ALLOWED_USERS=@priya', 'ALLOWED_USERS must be numeric ids'],
  ['.env', 'TELEGRAM_BOT_TOKEN=half-a-secret', 'TELEGRAM_BOT_TOKEN must be the whole token'],
  ['.env', Buffer.from('EDITORS=1', 'utf16le'), 'Save it as UTF-8'],
  ['.env', 'MODEL_FAST=half-a-secret#rest', 'MODEL_FAST would be cut off at its #'],
  ['.env', 'MODEL_FAST=“half-a-secret”', 'MODEL_FAST has curly quotes'],
  ['triggers.yaml', 'escalation:\n  - contact: @priya', 'Put quotes around an "@handle"'],
  ['triggers.yaml', 'limits:\n\treplies: 3', 'line 2'],
  ['triggers.yaml', '```yaml\nlimits: {}\n```', 'Remove the lines that begin with ```'],
  ['triggers.yaml', 'chat: *members', 'not valid YAML'],
  ['triggers.yaml', 'treshholds: {}', 'Rename it to thresholds'],
  ['triggers.yaml', 'thresholds:\n  tone: 70', 'thresholds.tone'],
  ['persona.md', ' \n', 'missing or empty'],
])("one bot's bad %s leaves the others loaded: %#", (file, content, advice) => {
  const { bots, problems } = loadBots(settingsWith({ [`bots/research/${file}`]: content }));

  expect([...problems.keys()]).toEqual(['research']);
  expect(problems.get('research')).toContain(`${join(home, 'bots/research', file)}: `);
  expect(problems.get('research')).toContain(advice);
  expect(problems.get('research')).not.toContain('half-a-secret');
  expect(bots.size).toBe(5);
});

test('triggers.yaml changes only what it names, however a value is typed', () => {
  const settings = settingsWith({
    'bots/zoe/triggers.yaml':
      'triggers:\n  replies:\u00a0no\ntiers: { reply: Fast }\nlimits:\n  replies:\n    max: "9"\n',
  });

  expect(new BotConfig('zoe', settings).triggers).toMatchObject({
    chat: 'owner',
    tiers: { reply: 'fast' },
    triggers: { replies: false, mentions: true },
    limits: { replies: { max: 9, minutes: 5 } },
  });
});

test('changing settings in a .env changes those, and no other setting or comment', () => {
  const key = fc.constantFrom('A', 'B_KEY', 'C');
  const value = fc.string({ unit: fc.constantFrom(...'ab1 #="\n$:'.split('')), minLength: 1 });
  const written = fc.constantFrom('plain', '"quo#ted"', "'two\nB_KEY=lines'", 'x # note', '""');
  const line = fc.oneof(
    fc.constantFrom('', '# A=note'),
    fc.tuple(fc.constantFrom('', 'export '), key, fc.constantFrom('=', ' = '), written).map((parts) => parts.join('')),
  );
  fc.assert(
    fc.property(fc.array(line), fc.dictionary(key, value), (lines, changes) => {
      const before = lines.join('\n');
      const after = withSettings(before, changes);
      expect(parse(after)).toEqual({ ...parse(before), ...changes });
      expect(after.match(/note/g)).toEqual(before.match(/note/g));
    }),
    { seed: 1, numRuns: 500 },
  );
});
