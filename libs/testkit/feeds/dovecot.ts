import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { ImapFlow } from 'imapflow';
import { freePort } from '#servers';
import { until } from '../until.js';

const LOGIN = { user: 'owner', pass: 'made-up-mail-password' };

/** A real IMAP server on loopback, with one account. */
export class Dovecot {
  private readonly folder = mkdtempSync(join(tmpdir(), 'dovecot-test-'));
  private port = 0;
  private server?: ChildProcess;

  get env(): Record<string, string> {
    const { user: IMAP_USER, pass: IMAP_PASSWORD } = LOGIN;
    return { IMAP_HOST: '127.0.0.1', IMAP_PORT: String(this.port), IMAP_SECURITY: 'none', IMAP_USER, IMAP_PASSWORD };
  }

  async start(): Promise<this> {
    this.port = await freePort();
    mkdirSync(join(this.folder, 'mail'));
    chmodSync(this.folder, 0o755);
    chmodSync(join(this.folder, 'mail'), 0o777);
    writeFileSync(join(this.folder, 'dovecot.conf'), this.config());
    const env = { PATH: `${process.env['PATH']}:/usr/sbin` };
    this.server = spawn('dovecot', ['-F', '-c', join(this.folder, 'dovecot.conf')], { env, stdio: 'ignore' });
    await once(this.server, 'spawn');
    await until(() => this.session(() => Promise.resolve(true)).catch(() => false), 'Dovecot to start');
    return this;
  }

  async session<Result>(work: (client: ImapFlow) => Promise<Result>): Promise<Result> {
    const client = new ImapFlow({ host: '127.0.0.1', port: this.port, secure: false, auth: LOGIN, logger: false });
    try {
      await client.on('error', () => undefined).connect();
      return await work(client);
    } finally {
      client.close();
    }
  }

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, 'exit');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Dovecot reads no mail as root. */
  private config(): string {
    const user = userInfo().uid === 0 ? 'nobody' : userInfo().username;
    const group = execFileSync('id', ['-gn', user], { encoding: 'utf8' }).trim();
    return `
      base_dir = ${this.folder}/run
      state_dir = ${this.folder}/state
      log_path = ${this.folder}/log
      protocols = imap
      listen = 127.0.0.1
      ssl = no
      auth_failure_delay = 0
      default_internal_user = ${user}
      default_internal_group = ${group}
      default_login_user = ${user}
      first_valid_uid = 1
      mail_location = maildir:~/Maildir
      passdb {
        driver = static
        args = password=${LOGIN.pass}
      }
      userdb {
        driver = static
        args = uid=${user} gid=${group} home=${this.folder}/mail
      }
      service anvil {
        chroot =
      }
      service imap-login {
        chroot =
        inet_listener imap {
          port = ${this.port}
        }
      }
    `;
  }
}
