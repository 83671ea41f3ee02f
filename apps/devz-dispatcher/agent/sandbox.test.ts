import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Sandbox } from './sandbox.js';

const folder = mkdtempSync(join(tmpdir(), 'sandbox-test-'));
const sandbox = new Sandbox({ workspace: folder, home: folder }, '/nonexistent');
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
