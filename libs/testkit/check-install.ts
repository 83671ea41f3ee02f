// `npm run check:install [tarball|git|clone…]` installs the product as a user would, and has it answer a message.
// Each way starts with no npm cache and no Redis on PATH, outside the checkout, and never as root.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { type Command, FleetProcess } from './fleet-process.js';
import { OWNER, TestFleet } from './fleet.js';

/** The first start fetches a Redis. */
const FETCH_MS = 600_000;
const NOBODY = 65_534;
const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

type Run = (program: string, ...args: string[]) => void;

/** Each installs into `folder`, and answers with the command that starts the fleet from there. */
const WAYS: Record<string, (folder: string, run: Run) => Command> = {
  tarball(folder, run) {
    const packed = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', folder], {
      cwd: PACKAGE_ROOT,
    });
    run('npm', 'install', '--global', '--prefix', folder, `./${String(packed).trim().split('\n').at(-1)}`);
    return [join(folder, 'bin/fleet'), 'up'];
  },
  git(folder, run) {
    run('npm', 'install', '--prefix', folder, `git+file://${folder}/source.git`);
    return [join(folder, 'node_modules/.bin/fleet'), 'up'];
  },
  clone(folder, run) {
    run('git', 'clone', '--quiet', 'source.git', 'zao-fleet');
    run('sh', '-c', 'cd zao-fleet && npm install');
    return ['npm', 'start', '--prefix', 'zao-fleet'];
  },
};

function pathWithoutRedis(folder: string): string {
  mkdirSync(folder);
  const linked = new Set(['redis-server', 'valkey-server']);
  for (const source of (process.env['PATH'] ?? '').split(delimiter).filter((entry) => existsSync(entry))) {
    for (const name of readdirSync(source).filter((program) => !linked.has(program))) {
      symlinkSync(join(source, name), join(folder, name));
      linked.add(name);
    }
  }
  return folder;
}

async function check(way: string): Promise<void> {
  const install = WAYS[way];
  assert(install, `Choose from: ${Object.keys(WAYS).join(', ')}.`);
  const folder = mkdtempSync(join(tmpdir(), 'fleet-install-'));
  const fleet = await new TestFleet().prepare({ embedded: true });
  try {
    const { NODE_EXTRA_CA_CERTS, SSL_CERT_FILE } = process.env;
    const env = { HOME: folder, PATH: pathWithoutRedis(join(folder, 'path')), NODE_EXTRA_CA_CERTS, SSL_CERT_FILE };
    execFileSync('git', ['clone', '--quiet', '--bare', '--no-local', PACKAGE_ROOT, join(folder, 'source.git')]);
    if (account.uid) execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, folder, fleet.home]);
    const command = install(folder, (program, ...args) =>
      execFileSync(program, args, { cwd: folder, env, ...account }),
    );

    const running = new FleetProcess([], { ...fleet.env, ...env }, { command, cwd: folder, ...account });
    fleet.processes.push(running);
    await running.ready(FETCH_MS);
    assert.equal((await fleet.dm('zao-stock').ask(OWNER, 'hello')).text, 'You said: hello');
    const { text: page } = await fleet.api.get('/bots').expect(200);
    await fleet.api.get(/src="(.+?\.js)"/.exec(page)?.[1] ?? '/no-script').expect(200);
    await running.stop();
    assert(!existsSync(join(fleet.home, 'data/postgres/postmaster.pid')), 'Postgres outlived the fleet.');
    console.log(`${way}: answered a message and served the portal. ${running.stderr}`.trim());
  } finally {
    await fleet.close();
    rmSync(folder, { recursive: true });
  }
}

for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) await check(way);
