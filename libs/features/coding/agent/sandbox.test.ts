import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Sandbox } from './sandbox.js';

const folder = mkdtempSync(join(tmpdir(), 'sandbox-test-'));
const ROOMY = { memoryMb: 2048, processes: 2048, diskMb: 1024 };
function open(limits = {}) {
  const [workspace, home, tmp] = ['workspace', 'home', 'tmp'].map((name) => mkdtempSync(join(folder, name)));
  return new Sandbox({ workspace, home, tmp }, '/nonexistent', { ...ROOMY, ...limits });
}
const sandbox = open();
afterAll(() => rmSync(folder, { recursive: true }));

// A run ends only when every process that holds its output has.
const FOR_EVER = 'setsid sleep 100 & sleep 100';

test('a sandbox that is stopped at any moment of its start leaves nothing running', async () => {
  for (const ms of [0, 1, 2, 3, 5, 8, 13, 21, 34]) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(new Error('Stopped')), ms);
    await expect(sandbox.run(FOR_EVER, { signal: stop.signal, seconds: 100 })).rejects.toThrow('Stopped');
  }
});

test('a command that outlasts its time fails, and says so', async () => {
  expect(await sandbox.run(FOR_EVER, { signal: new AbortController().signal, seconds: 0.1 })).toEqual({
    passed: false,
    output: expect.stringContaining('It timed out'),
  });
});

test('a command that lasts gives way to chat, even in a session that it started', async () => {
  // A kernel without autogroups has no such file, and there `nice` is enough.
  const lowered = 'g=/proc/self/autogroup; while [ -e $g ] && ! grep -q "nice 19" $g; do sleep 0.1; done; nice';
  const { output } = await sandbox.run(`setsid -w sh -c '${lowered}'`, {
    signal: new AbortController().signal,
    seconds: 50,
  });
  expect(output).toMatch(/^1[5-9]$/);
});

describe('under small limits', () => {
  const launch = { signal: new AbortController().signal, seconds: 40 };
  const run = (command) => open({ memoryMb: 100, processes: 40, diskMb: 5 }).run(command, launch);
  const write = (path, mb) => `head -c ${mb}M /dev/zero > ${path}`;
  const hold = (mb) => `node -e 'const b = Buffer.alloc(${mb} << 20, 1); setTimeout(() => b, 60000)'`;

  test.each([
    ['DEVZ_MEMORY_MB', hold(150)],
    ['DEVZ_MEMORY_MB', `setsid ${hold(60)} & ${hold(60)}`],
    ['DEVZ_PROCESSES', 'for n in $(seq 50); do setsid sleep 60 & done; sleep 60'],
    ['DEVZ_DISK_MB', `${write('big', 6)}; sleep 60`],
    ['DEVZ_DISK_MB', write('big', 12)],
    ['DEVZ_DISK_MB', ['/tmp/a', '/dev/shm/b', '~/c'].map((path) => write(path, 2)).join('; ')],
  ])('%s ends `%s`', async (setting, command) => {
    const { passed, output } = await run(command);
    expect(passed).toBe(false);
    expect(output.split('\n').at(-1)).toContain(setting);
  });

  test('work within them passes, and can write nowhere that is not counted', async () => {
    const elsewhere = 'for f in /x /dev/x /etc/x /opt/x; do touch $f 2>/dev/null && echo $f; done';
    expect(await run(`${write('/tmp/a', 2)} && node -p 1+1; ${elsewhere}; sleep 0.5`)).toEqual({
      passed: true,
      output: '2',
    });
  });
});

test.each([
  ['setting up uid map: Permission denied', 'sudo tee /etc/apparmor.d/bwrap'],
  ['loopback: Failed RTM_NEWADDR: Operation not permitted', 'sudo tee /etc/apparmor.d/bwrap'],
  ['No permissions to create new namespace', 'user namespaces allowed'],
])('when bubblewrap says "%s", the fix is named', async (said, fix) => {
  const [bin, path] = [mkdtempSync(join(folder, 'bin')), process.env.PATH];
  writeFileSync(join(bin, 'bwrap'), `#!/bin/sh\necho 'bwrap: ${said}' >&2; exit 1`, { mode: 0o755 });
  process.env.PATH = `${bin}:${path}`;
  const checked = sandbox.check(new AbortController().signal).finally(() => (process.env.PATH = path));
  await expect(checked).rejects.toThrow(fix);
});
