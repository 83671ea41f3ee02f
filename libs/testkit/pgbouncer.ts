import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { connect } from '#db';
import { freePort } from '#servers';
import { until } from './until.js';

/** A real PgBouncer on loopback, with its default settings but for the pooling mode. */
export class PgBouncer {
  /** The database, through the pooler. */
  url = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'pgbouncer-test-'));
  private server?: ChildProcess;

  async start(databaseUrl: string, mode: 'session' | 'transaction'): Promise<this> {
    const url = new URL(databaseUrl);
    const [config, users, port] = [join(this.folder, 'pgbouncer.ini'), join(this.folder, 'users'), await freePort()];
    chmodSync(this.folder, 0o755);
    writeFileSync(users, `"${url.username}" "${url.password}"\n`);
    const lines = [
      '[databases]',
      `* = host=${url.hostname} port=${url.port}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      `auth_file = ${users}`,
      `pool_mode = ${mode}`,
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    // PgBouncer refuses to run as root.
    const account = userInfo().uid === 0 ? ['-u', 'nobody'] : [];
    const env = { PATH: `${process.env['PATH']}:/usr/sbin` };
    this.server = spawn('pgbouncer', [...account, config], { env, stdio: 'ignore' });
    await once(this.server, 'spawn');
    url.port = String(port);
    this.url = url.href;
    await (await until(() => connect(this.url).catch(() => undefined), 'PgBouncer to start')).end();
    return this;
  }

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, 'exit');
    rmSync(this.folder, { recursive: true, force: true });
  }
}
