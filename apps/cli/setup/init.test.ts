import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT, readEnvFile } from '#config';
import { TestFleet, until } from '#testkit';

let fleet;
beforeEach(async () => {
  fleet = await new TestFleet().prepare({ bots: {}, embedded: true, env: { ANTHROPIC_API_KEY: undefined } });
});
afterEach(() => fleet.close());

const tokenOf = (name) => readEnvFile(join(fleet.home, 'bots', name, '.env')).TELEGRAM_BOT_TOKEN;

test('piped answers are checked one by one, and only the sound ones are saved, among what was there', async () => {
  const before = '# Ours\nDAILY_BUDGET_USD=5 # agreed in May\nANTHROPIC_API_KEY=old-key # Olive pays\n';
  const envPath = fleet.write('.env', before);
  const magnetiq = Object.assign(fleet.telegram.bot('magnetiq'), { privacy: true });
  const revoked = '7000000099:revokedRevokedRevokedRevokedRevoked';
  const zoe = fleet.telegram.bot('zoe');
  const answers = [fleet.model.apiKey, `"${magnetiq.token}"`, revoked, magnetiq.token, 'devz_bot', '', zoe.token];

  const init = fleet.spawn(['init']);
  init.child.stdin.end(answers.join('\r\n'));

  expect(await init.exited).toBe(1);
  expect(readFileSync(envPath, 'utf8')).toBe(before.replace('old-key', fleet.model.apiKey));
  expect([tokenOf('magnetiq'), tokenOf('zoe')]).toEqual([magnetiq.token, zoe.token]);
  expect(['research', 'wavewarz', 'zao-devz', 'zao-stock'].filter(tokenOf)).toEqual([]);
  for (const path of [envPath, join(fleet.home, 'bots/zoe/.env')]) expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(init.stdout).toMatch(/magnetiq: Privacy mode is on.*research: Telegram refuses.*is magnetiq's.*no bot token/s);
  for (const secret of [fleet.model.apiKey, zoe.token, revoked]) expect(fleet.output).not.toContain(secret);
  expect(existsSync(join(fleet.home, 'data'))).toBe(false);
});

test('a terminal shows nothing that is pasted, asks again after a refusal, and keeps what came before Ctrl-C', async () => {
  const command = `${process.execPath} ${join(PACKAGE_ROOT, 'dist/bin/fleet.js')} init`;
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { env: { PATH: process.env.PATH, ...fleet.env } });
  let screen = '';
  terminal.stdout.on('data', (chunk) => (screen += chunk));
  const { token } = fleet.telegram.bot('magnetiq');

  for (const [index, keys] of ['a-wrong-model-key\r', `${fleet.model.apiKey}\r`, `${token}\r`, '\x03'].entries()) {
    await until(() => screen.split('(Enter ').length > index + 1);
    terminal.stdin.write(keys);
  }
  await once(terminal, 'close');

  expect(screen).toMatch(/Anthropic refuses the key.*Anthropic accepts it.*@magnetiq_bot/s);
  expect(screen).not.toMatch(/a-wrong-model-key|made-up|madeUp|wavewarz/);
  expect(readEnvFile(join(fleet.home, '.env'))).toEqual({ ANTHROPIC_API_KEY: fleet.model.apiKey });
  expect(tokenOf('magnetiq')).toBe(token);
});

test('a key that spans workspaces is saved, and init and doctor name the setting that it needs', async () => {
  fleet.model.workspaceId = 'wrkspc_01Test';
  const init = fleet.spawn(['init']);
  init.child.stdin.end(`${fleet.model.apiKey}\n`);
  expect(await init.exited).toBe(0);
  expect(init.stdout).toContain('needs ANTHROPIC_WORKSPACE_ID');
  expect(readEnvFile(join(fleet.home, '.env'))).toEqual({ ANTHROPIC_API_KEY: fleet.model.apiKey });

  expect((await fleet.cli(['doctor'])).stdout).toContain('needs ANTHROPIC_WORKSPACE_ID');
  const { stdout } = await fleet.cli(['doctor'], { ANTHROPIC_WORKSPACE_ID: 'wrkspc_01Test' });
  expect(stdout).toContain('It is available');
  expect(stdout).not.toContain('ANTHROPIC_WORKSPACE_ID');
});
