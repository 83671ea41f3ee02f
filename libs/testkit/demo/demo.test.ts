import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import request from 'supertest';
import { PACKAGE_ROOT } from '#config';
import { until } from '#testkit';

test('the demo starts with no keys, fills its pages, says that it is scripted, and stops on Ctrl+C', async () => {
  const main = join(PACKAGE_ROOT, 'dist/libs/testkit/demo/main.js');
  const demo = spawn(process.execPath, [main], {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(demo, 'exit');
  try {
    let printed = '';
    for await (const chunk of demo.stdout) if ((printed += chunk).includes('Ready')) break;
    const [, origin, code] = /(http\S+)\/bots#code=(\S+)/.exec(printed);
    const browser = request.agent(origin);
    await browser.post('/api/session').send({ code }).expect(200);
    const read = async (path) => (await browser.get(`/api/${path}`).expect(200)).body;

    expect(await read('summary')).toMatchObject({
      notice: expect.stringContaining('scripted'),
      waiting: { failedWork: 0 },
    });
    for (const list of ['turns?outcome=silenced', 'approvals?status=pending', 'insights', 'contributions', 'spend'])
      expect([list, (await read(list)).items.length > 0]).toEqual([list, true]);

    await browser
      .post('/api/playground/zao-stock/messages')
      .set('x-csrf-token', (await read('session')).csrf)
      .send({ text: 'What is the price?' });
    const turn = await until(async () => (await read('turns?q=price&outcome=unsupported')).items[0], 'the answer');
    expect(turn.trace.map(({ verdict }) => verdict)).toContain('unsupported');
  } finally {
    demo.kill('SIGINT');
  }
  expect(await exited).toEqual([0, null]);
}, 120_000);
